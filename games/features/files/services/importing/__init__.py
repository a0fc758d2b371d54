"""Bringing in past scores: `plan` says what a file would add, and `save` adds it."""
