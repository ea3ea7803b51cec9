"""The book's site: building and serving it, and the Sphinx extensions that it is built with."""
