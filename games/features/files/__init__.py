"""Import, export and the read API."""
