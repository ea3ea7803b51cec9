"""What every algorithm shares: checked data, the tolerance for ties, trees, tables and progress."""
