"""What every feature shares: access, locks, the log, links, polling and errors."""
