"""Reads: database rows turned into the pure packages' values."""
