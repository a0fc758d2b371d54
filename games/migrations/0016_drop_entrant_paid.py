from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0015_paid_marks_to_ledger")]

    operations = [migrations.RemoveField(model_name="entrant", name="paid")]
