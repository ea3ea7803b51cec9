"""The classes that nbgrader loads by name, so that its own commands use our judge and pages."""
