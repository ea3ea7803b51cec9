"""What one submission may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """`seconds` is for one statement or call, `total_seconds` for a whole submission.

    Seconds count computing and sleeping but not waiting for a core, so load changes no mark.
    """

    seconds: float = 5
    total_seconds: float = 180
    memory_mb: int = 1024
    disk_mb: int = 16
