"""The book's site: building and serving it, and the Sphinx extension that it is built with."""
