"""Pages: short functions that fetch through `games.access`."""
