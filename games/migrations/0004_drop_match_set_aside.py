from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0003_fill_removals")]

    operations = [migrations.RemoveField(model_name="match", name="set_aside")]
