"""Backups: one file that holds every table, and loads into either kind of database.

No model is listed here. Tables are described by the migrations that a database or a backup has had, so
today's code can back up last year's database before migrating it, and restore last year's backup.
"""
