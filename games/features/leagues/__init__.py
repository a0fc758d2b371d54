"""Seasons, fixtures and playoffs."""
