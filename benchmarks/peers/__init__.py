"""What Clew is timed against."""
