import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.models.events
import games.models.links


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=20)),
                ("length", models.PositiveSmallIntegerField(default=1)),
                ("best_of", models.BooleanField(default=True)),
                ("set_aside", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("plan", models.JSONField(null=True)),
                ("old_plan", models.JSONField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("bell_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("house_rules", models.JSONField(default=dict)),
                ("name", models.CharField(max_length=60)),
                ("is_public", models.BooleanField(default=False)),
                ("standings_options", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("organisers", models.ManyToManyField(related_name="clubs", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("name", models.CharField(max_length=60)),
                ("date", models.DateField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("casual", "Casual"),
                            ("tournament", "Tournament"),
                            ("fixtures", "Fixtures"),
                        ],
                        default="casual",
                        max_length=12,
                    ),
                ),
                ("standings_options", models.JSONField(default=dict)),
                ("confirm_results", models.BooleanField(default=False)),
                ("closed_at", models.DateTimeField(null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("cards_printed_at", models.DateTimeField(null=True)),
                ("cards_to_reprint", models.JSONField(default=list)),
                ("codes_address", models.CharField(blank=True, max_length=300)),
                ("phone_seen_at", models.DateTimeField(null=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="games.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("house_rules", models.JSONField(default=dict)),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("table", models.PositiveSmallIntegerField(null=True)),
                ("date", models.DateField()),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("evening", models.UUIDField(db_index=True, default=uuid.uuid4)),
                ("origin", models.CharField(blank=True, max_length=16)),
                ("first_dealer", models.PositiveSmallIntegerField(default=0)),
                ("dealer_change", models.JSONField(null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("seating", models.PositiveSmallIntegerField(default=1)),
                ("review", models.TextField(blank=True)),
                ("finished_by", models.CharField(blank=True, max_length=32)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("scores", models.JSONField(default=list)),
                ("played", models.PositiveSmallIntegerField(default=0)),
                ("entries", models.PositiveSmallIntegerField(default=0)),
                ("ending", models.CharField(blank=True, max_length=12)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("held", models.PositiveSmallIntegerField(default=0)),
                ("disputed", models.BooleanField(default=False)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to="games.club",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to="games.event",
                    ),
                ),
                (
                    "next_game",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="previous_game",
                        to="games.game",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="games",
                        to="games.match",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="games",
                        to="games.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("postponed", models.BooleanField(default=False)),
                ("moved_to", models.DateField(null=True)),
                ("time", models.TimeField(null=True)),
                ("place", models.CharField(blank=True, max_length=60)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixtures", to="games.event"
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixture", to="games.match"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("name", models.CharField(max_length=60)),
                ("note", models.CharField(blank=True, max_length=60)),
                ("retired", models.BooleanField(default=False)),
                ("anonymous", models.BooleanField(default=False)),
                (
                    "club",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="players",
                        to="games.club",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="aliases",
                        to="games.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CardEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("points", models.SmallIntegerField()),
                ("against", models.SmallIntegerField(null=True)),
                ("loners", models.SmallIntegerField(null=True)),
                ("partner_loners", models.SmallIntegerField(null=True)),
                ("euchres", models.SmallIntegerField(null=True)),
                ("bell", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("replaced_at", models.DateTimeField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="card_entries",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Playoff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="playoff", to="games.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("ranks_teams", models.BooleanField(default=False)),
                ("scoring", models.JSONField(default=dict)),
                ("standings_options", models.JSONField(default=dict)),
                ("closed_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seasons", to="games.club"
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="next_season",
                        to="games.season",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="season",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="events",
                to="games.season",
            ),
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("house_rules", models.JSONField(default=dict)),
                ("number", models.PositiveSmallIntegerField(default=1)),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("casual", "Casual games"),
                            ("rotating", "Rotating partners"),
                            ("move-up", "Winners move up"),
                            ("round-robin", "Fixed teams: round robin"),
                            ("swiss", "Fixed teams: Swiss"),
                            ("knockout", "Knockout"),
                            ("fixtures", "League fixtures"),
                        ],
                        default="casual",
                        max_length=12,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("lot", models.PositiveIntegerField(default=games.models.events.new_lot)),
                ("planned_for", models.CharField(blank=True, max_length=32)),
                ("places", models.PositiveSmallIntegerField(default=0)),
                ("pools", models.JSONField(default=list)),
                ("seeds", models.JSONField(default=list)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stages", to="games.event"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="games.stage"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="games.stage"
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="stage",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="games", to="games.stage"
            ),
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("name", models.CharField(max_length=123)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="games.club"
                    ),
                ),
                ("members", models.ManyToManyField(related_name="teams", to="games.player")),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("side", models.PositiveSmallIntegerField()),
                ("from_position", models.PositiveSmallIntegerField(default=0)),
                ("fill_in", models.BooleanField(default=False)),
                ("counted", models.BooleanField(default=False)),
                ("last_occupant", models.BooleanField(default=True)),
                ("forfeit", models.BooleanField(default=False)),
                ("outcome", models.CharField(blank=True, max_length=1)),
                ("points_for", models.IntegerField(default=0)),
                ("points_against", models.IntegerField(default=0)),
                ("excess_for", models.IntegerField(default=0)),
                ("excess_against", models.IntegerField(default=0)),
                ("loners", models.SmallIntegerField(null=True)),
                ("euchres", models.SmallIntegerField(null=True)),
                ("loners_complete", models.BooleanField(default=False)),
                ("euchres_complete", models.BooleanField(default=False)),
                ("loner_bonus", models.SmallIntegerField(default=0)),
                ("hands", models.SmallIntegerField(default=0)),
                ("detailed_hands", models.SmallIntegerField(default=0)),
                ("calls", models.SmallIntegerField(default=0)),
                ("calls_made", models.SmallIntegerField(default=0)),
                ("marches", models.SmallIntegerField(default=0)),
                ("loners_tried", models.SmallIntegerField(default=0)),
                ("loners_won", models.SmallIntegerField(default=0)),
                ("call_points", models.SmallIntegerField(default=0)),
                ("calls_by", models.JSONField(default=dict)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="seats", to="games.player"
                    ),
                ),
                (
                    "stands_in_for",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="seats",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="season",
            name="teams",
            field=models.ManyToManyField(related_name="seasons", to="games.team"),
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("points", "Points"),
                            ("wins", "Wins"),
                            ("rank", "Rank"),
                            ("cut", "Cut"),
                            ("total", "Total"),
                        ],
                        max_length=6,
                    ),
                ),
                ("value", models.SmallIntegerField()),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="games.event",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="games.season",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="away",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="games.team"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="home",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="games.team"
            ),
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(default=games.models.links.new_token, max_length=32, unique=True)),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("game", "Scores one game"),
                            ("watch", "Reads one game"),
                            ("table", "Opens a table's current game"),
                            ("night", "Starts games at a casual night"),
                            ("event", "Reads one event"),
                            ("team", "Opens a team's fixtures for a season"),
                            ("calendar", "Reads a season's dates"),
                            ("members", "Reads a private club"),
                            ("api", "Reads a private club through the API"),
                            ("setup", "Makes the first organiser's account"),
                            ("invite", "Makes someone an organiser"),
                            ("reset", "Sets a new password"),
                        ],
                        max_length=8,
                    ),
                ),
                ("table", models.PositiveSmallIntegerField(null=True)),
                ("label", models.CharField(blank=True, max_length=60)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "club",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="games.club",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="games.event",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="games.game",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="games.link",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="games.season",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("present", models.BooleanField(default=True)),
                ("paid", models.BooleanField(default=False)),
                ("fill_in", models.BooleanField(default=False)),
                ("pinned_to", models.PositiveSmallIntegerField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entrants", to="games.event"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bye",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("award", models.SmallIntegerField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="byes", to="games.event"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="byes",
                        to="games.round",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Award",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=60)),
                ("figure", models.CharField(blank=True, max_length=200)),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="awards", to="games.season"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="games.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("house_rules", models.JSONField(default=dict)),
                ("filename", models.CharField(max_length=100)),
                ("content", models.BinaryField()),
                ("season_name", models.CharField(blank=True, max_length=60)),
                ("event_name", models.CharField(blank=True, max_length=60)),
                ("date", models.DateField(null=True)),
                ("day_first", models.BooleanField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="games.club"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.event",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Hand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("undone", "Undone"),
                            ("removed", "Removed"),
                            ("held", "Held"),
                            ("merged", "Merged"),
                            ("set-aside", "Set Aside"),
                        ],
                        default="live",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(null=True)),
                ("follows", models.CharField(blank=True, max_length=64)),
                (
                    "held_because",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("taken", "Another phone entered this hand differently."),
                            ("over", "The game was already over."),
                            ("closed", "Scoring had closed, so the organiser decides."),
                            ("disputed", "The result is disputed, so the organiser decides."),
                            ("waiting", "It follows a hand that is waiting for a decision."),
                            ("adrift", "The hand before it is not on the sheet."),
                            ("reseated", "The seats were changed before it arrived."),
                        ],
                        max_length=10,
                    ),
                ),
                ("gave_way_to", models.CharField(blank=True, max_length=64)),
                ("facts", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hands",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("game", "key"), name="hand_key_once"),
                    models.UniqueConstraint(fields=("game", "position"), name="one_hand_per_position"),
                    models.CheckConstraint(
                        condition=models.Q(("position", None), ("state", "live"), _negated=True),
                        name="live_hand_has_position",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="KeptApart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_apart",
                        to="games.event",
                    ),
                ),
                (
                    "one",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.entrant"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.entrant"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("one", "other"), name="kept_apart_once")],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, null=True)),
                ("action", models.CharField(max_length=40)),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="games.club",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="games.event",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="games.game",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.link",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "key"), name="change_key_once")],
            },
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("club", "uid"), name="player_uid_once_per_club"),
        ),
        migrations.AddConstraint(
            model_name="cardentry",
            constraint=models.UniqueConstraint(
                condition=models.Q(("replaced_at", None)), fields=("game", "number"), name="card_line_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("club", "uid"), name="event_uid_once_per_club"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("event", "number"), name="stage_number_once"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("stage", "number"), name="round_number_once"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("club", "uid"), name="game_uid_once_per_club"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("match", None)), fields=("round", "table"), name="one_game_per_table"
            ),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("club", "uid"), name="team_uid_once_per_club"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                fields=("game", "number", "from_position"), name="one_occupant_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(fields=("event", "key"), name="ruling_key_once"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(fields=("season", "key"), name="season_ruling_key_once"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.CheckConstraint(
                condition=models.Q(("event", None), ("season", None), _connector="XOR"),
                name="ruling_has_one_table",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.CheckConstraint(
                condition=models.Q(("player", None), ("team", None), _connector="XOR"),
                name="ruling_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind__in", ["cut", "total"]), models.Q(("reason", ""), _negated=True), _connector="OR"
                ),
                name="ruling_has_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                condition=models.Q(("code", ""), _negated=True),
                fields=("stage", "code"),
                name="match_code_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("event", "player"), name="entrant_once"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("event", "team"), name="team_entrant_once"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("present", True)), fields=("event", "number"), name="number_held_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="bye",
            constraint=models.UniqueConstraint(fields=("round", "player"), name="player_bye_once"),
        ),
        migrations.AddConstraint(
            model_name="bye",
            constraint=models.UniqueConstraint(fields=("round", "team"), name="team_bye_once"),
        ),
        migrations.AddConstraint(
            model_name="award",
            constraint=models.CheckConstraint(
                condition=models.Q(("player", None), ("team", None), _connector="XOR"),
                name="award_has_one_winner",
            ),
        ),
    ]
