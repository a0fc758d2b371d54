"""Bringing in past scores: `plan` compares a file with the club, `save` adds it, and `undo` takes it away."""
