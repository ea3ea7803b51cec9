"""Takes a student's work out of whatever was handed in."""
