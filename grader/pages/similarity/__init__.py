"""Finds code that is unusually close to other code. It runs none, and knows nothing of marks."""
