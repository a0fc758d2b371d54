"""One game: its page, its hands, corrections and the scoring API."""
