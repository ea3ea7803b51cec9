"""What the algorithms take in: points, distances and similarities, checked once."""
