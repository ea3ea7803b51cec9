"""The notebook that students receive: its cells, and the check that its last cell runs."""
