"""The server, backups, the audit and the demo."""
