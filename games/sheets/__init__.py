"""Reads spreadsheets of scores into plain records, and writes records out as spreadsheets."""
