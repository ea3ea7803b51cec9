"""Remake counts.csv: `pip install scanpy==1.11.5`, then run this file."""

from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lecture_lib.datasets.csv_files import write_csv

GENES = 150


def main() -> None:
    source = distribution("scanpy").locate_file("scanpy/datasets/10x_pbmc68k_reduced.h5ad")
    with import_module("h5py").File(str(source)) as store:
        parts = tuple(store[f"raw.X/{part}"][:] for part in ["data", "indices", "indptr"])
        genes = store["raw.var"]["index"].astype(str)
        totals = store["obs"]["n_counts"].astype(int)
        types = store["uns/bulk_labels_categories"][:].astype(str)[store["obs"]["bulk_labels"]]

    # scanpy stores log(1 + 10,000 count / total) to three decimals, enough to recover the count.
    logs = csr_array(parts).toarray().astype(float)
    most_variable = np.argsort(-logs.var(axis=0))[:GENES]
    counts = np.expm1(logs[:, most_variable]) * totals[:, None] / 10_000
    if np.abs(counts - counts.round()).max() > 0.1:
        raise ValueError("the stored values no longer lead back to whole counts")

    rows = np.column_stack([types, totals, counts.round().astype(int)]).tolist()
    write_csv(
        Path(__file__).with_name("counts.csv"), [["type", "total", *genes[most_variable]], *rows]
    )


if __name__ == "__main__":
    main()
