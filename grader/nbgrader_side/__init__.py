"""Everything that calls nbgrader: its configuration, its gradebook and its converters."""
