"""Grade one submission (read, run, judge, record), and work out where each student stands."""
