"""Writes: each service is one transaction that locks the event, then the game."""
