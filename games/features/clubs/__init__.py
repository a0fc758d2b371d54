"""Accounts, the roster, casual nights and sharing."""
