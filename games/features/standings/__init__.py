"""Reading results, tie-breaks and adjustments."""
