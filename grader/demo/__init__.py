"""The synthetic class that `course demo` grades."""
