"""Telling people: the next night, a player's own news, and the post for a group chat."""
