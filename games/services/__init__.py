"""Writes: each service is one transaction that takes its locks in the order club, season, event, game."""
