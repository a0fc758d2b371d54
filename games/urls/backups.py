from django.urls import path

from games.views import backups

urlpatterns = [path("clubs/<int:pk>/backup/", backups.club_backup, name="club-backup")]
