"""Players' pages, records and ratings."""
