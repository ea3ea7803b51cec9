"""What each `course` command does. These functions return their outcomes and print nothing."""
