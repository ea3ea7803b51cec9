"""Agglomerative clustering. `agglomerative` has the functions to call, and picks a method."""
