"""A club as a plain website: the pages that a reader sees, saved as files."""
