"""Holds `standings`, which is part of the Python interface."""
