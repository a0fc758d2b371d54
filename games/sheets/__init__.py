"""Spreadsheets to and from plain records."""
