"""Marks one submission: runs the statements that intake found, and asks the judge."""
