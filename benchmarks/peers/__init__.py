"""What foldwise is timed against."""
