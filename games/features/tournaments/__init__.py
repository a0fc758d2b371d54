"""Check-in, rounds, the desk, paper, printing and the board."""
