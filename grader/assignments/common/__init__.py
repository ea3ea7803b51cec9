"""The toolkit that all assignments share."""
