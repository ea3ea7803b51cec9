"""The environment variables that hold NumPy and every peer to one thread."""

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "PARLAY_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
}
