"""What the practice page serves besides our own files: Pyodide, NumPy and CodeMirror.

Each is fetched by name, checked against a pinned hash, and kept in the user's cache folder.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from grader.practice.surroundings import ON_DEMAND
from grader.site import npm
from grader.site.cache import Unavailable, cached
from grader.site.practice.compiler import compiled

PYODIDE = npm.Package(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S4"
    "1dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# The libraries in ON_DEMAND come from here. No other address outside the site is ever asked.
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE.version}/full/"
LOCK = "pyodide-lock.json"

NUMPY_VERSION = "2.6.0"
NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
PYTHON_VERSION, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # those of PYODIDE

# CodeMirror and all that it imports.
EDITOR = (
    npm.Package(
        "@codemirror/state",
        "6.7.6",
        "sha512-kAz+AncRtKuIknedxT1bq4XwXv4UowhbkHU1myPrtVb"
        "/jZtImWuV5BXzv5vK6i3kYACsdiZiQKFQQ5Mq7elW8w==",
    ),
    npm.Package(
        "@codemirror/view",
        "6.44.5",
        "sha512-mFVeR1A4126S6l/N6kaCLENrbXu3JhLRC1ClR62l1vG"
        "8YtS8ACL5YM3WGvIM7SBezmFcrNvBVB+rnThHNM5iJQ==",
    ),
    npm.Package(
        "@codemirror/commands",
        "6.11.2",
        "sha512-NbH6Q9lmcXvf9s5/mMJIwL2Hjl2NEdsN/dDlezGnaFO"
        "QgNZ59dT7ndKUf21/PIjJacD/Ti2Ifi4TsBkO6WHvsg==",
    ),
    npm.Package(
        "@codemirror/language",
        "6.13.1",
        "sha512-zfvU2r3TyylQLMj/te+5CnQ0rSqZi8B1oTCBbQkagcL"
        "W4Xc6imab6qN+pEJhsuNOLaJqiRyBXp9UhWA1DhVvDw==",
    ),
    npm.Package(
        "@codemirror/streamparser",
        "6.0.0",
        "sha512-JTFPF6xrfjt0mnfGPgzcLiMwYmvIyNaoizp8BYzv8FE"
        "8KrT6GBGDZ190rtt+O7Wke3gG/MFHyiY9YGNeimof4w==",
    ),
    npm.Package(
        "@codemirror/lang-python",
        "6.2.1",
        "sha512-IRjC8RUBhn9mGR9ywecNhB51yePWCGgvHfY1lWN/Mrp"
        "3cKuHr0isDKia+9HnvhiWNnMpbGhWrkhuWOc09exRyw==",
    ),
    npm.Package(
        "@codemirror/autocomplete",
        "6.20.4",
        "sha512-yF8RhOf2SXlg00+qtupzLhrglcas61boqaONiNcbPIe"
        "bHCpJocpqTBA6dyrtUrQO47hqyTdeob/3XnYilT7TaQ==",
    ),
    npm.Package(
        "@lezer/common",
        "1.5.7",
        "sha512-3+3PN+M/3xSjrlQz8/wBPOl+JYGJ+G37ZszHfnhphFw"
        "j41qPUPxsz4WEic3ZyVpL23rX1qefaGqz0lA7jGUqwg==",
    ),
    npm.Package(
        "@lezer/highlight",
        "1.2.5",
        "sha512-O1GMVKgtf5YspFaRzpmqkVgMtIk2HG9uMAbH6wdAIdN"
        "h3TVzCsch/+cRi+6l2//UGDKe6NB9BW3cvuR5ezMQ0w==",
    ),
    npm.Package(
        "@lezer/lr",
        "1.4.14",
        "sha512-f1RBJ41YrcpBXZZyQ29T47mF0QiMlkyPzmAfjejqBIl"
        "4pbtsF2lXMVcxI6KR4JjDvT4Jn3Jl2KlQECP74L8r3Q==",
    ),
    npm.Package(
        "@lezer/python",
        "1.1.21",
        "sha512-plTUN2ZkLUjY9Eu+JYZzDueCbw+lFzfe99pkS3cg0mX"
        "SsPuiQUxFowwUybDJW1vFdsFKkHnWlThaZi0abXkK+g==",
    ),
    npm.Package(
        "style-mod",
        "4.1.5",
        "sha512-WQ2llCZa9sZSkJA+aOwpg5DkfbAXFKGh//t3MRTBeru"
        "FiSBC+GXUmbBzrw3bXyboCWAbtCW9InDfBsXrRD/rAg==",
    ),
    npm.Package(
        "w3c-keyname",
        "2.2.8",
        "sha512-dpojBhNsCNN7T82Tm7k26A6G9ML3NkhDsnw9n/eoxSR"
        "lVBB4CEtIQ/KTCLI2Fwf3ataSXRhYFkQi3SlnFwPvPQ==",
    ),
    npm.Package(
        "crelt",
        "1.0.7",
        "sha512-aK6BbWfhf4U/wCcLHKPJl/xa6VkVstRaPywWtMKGwuO"
        "Lc/wZTyQYuoxgvZnNsBvv7Kg3YTBQYYBCggcviQczuA==",
    ),
    npm.Package(
        "@marijn/find-cluster-break",
        "1.0.4",
        "sha512-Wy0V7+SGUjnF9/TkiM1hKVDPj7jKXduPNboMVtHTA8d"
        "ySMURWqfg/JZ9E2Sq8JgSJmkl7k7Qe9FLeMSrSraWmQ==",
    ),
)


def write_runtime(folder: Path) -> dict[str, str]:
    """Fill the folder, and return the file name of each of the editor's modules.

    Raises Unavailable, before anything is written, if a package cannot be had.
    """
    pyodide = npm.fetch(PYODIDE)
    with ThreadPoolExecutor(4) as pool:
        editor = dict(zip(EDITOR, pool.map(npm.fetch, EDITOR), strict=True))
    stdlib, numpy = compiled(pyodide, [pyodide / "python_stdlib.zip", fetch_numpy()])

    folder.mkdir(parents=True, exist_ok=True)
    for file in [*(pyodide / name for name in PYODIDE_FILES), stdlib, numpy]:
        shutil.copyfile(file, folder / file.name)
    lock = site_lock(json.loads((pyodide / LOCK).read_bytes()), numpy)
    (folder / LOCK).write_text(json.dumps(lock), encoding="utf-8")
    modules = {}
    for package, source in editor.items():
        modules[package.name] = f"{package.name.strip('@').replace('/', '-')}.js"
        main = json.loads((source / "package.json").read_bytes())["exports"]["import"]
        shutil.copyfile(source / main, folder / modules[package.name])
    (folder / "LICENCES.txt").write_text(_licences(editor), encoding="utf-8")
    return modules


def site_lock(lock: dict[str, Any], numpy: Path) -> dict[str, Any]:
    """Pyodide's list of packages, cut down to our NumPy and the libraries loaded on demand.

    Those keep the hashes that Pyodide gives them, and the browser checks them.
    """
    ours = {"version": NUMPY_VERSION, "file_name": numpy.name, "sha256": _sha256(numpy)}
    kept = {"numpy": lock["packages"]["numpy"] | ours}
    waiting = list(ON_DEMAND.values())
    while waiting:
        name = waiting.pop()
        if name not in kept:
            entry = lock["packages"][name]
            kept[name] = entry | {"file_name": DISTRIBUTION + entry["file_name"]}
            waiting += entry["depends"]
    return lock | {"packages": kept}


def fetch_numpy() -> Path:
    """NumPy's own wheel for WebAssembly. Raises Unavailable if it cannot be had."""
    folder = cached(f"wheels/{NUMPY_SHA256[:12]}", "NumPy's wheel", _download_numpy)
    return next(folder.glob("*.whl"))


def _download_numpy(folder: Path) -> Path:
    """Put the checked wheel in an empty folder, and return that folder."""
    options = ["--no-deps", "--only-binary=:all:", f"--python-version={PYTHON_VERSION}"]
    download = ["pip", "download", *options, f"--platform={PLATFORM}", f"numpy=={NUMPY_VERSION}"]
    try:
        subprocess.run(
            [sys.executable, "-m", *download, "--retries=0", f"--dest={folder}"],
            capture_output=True,
            check=True,
            timeout=npm.TIMEOUT_SECONDS,
        )
    except subprocess.SubprocessError as error:
        raise Unavailable(
            f"pip could not fetch NumPy. To see why, run: python -m {' '.join(download)}"
        ) from error
    [wheel] = folder.glob("*.whl")
    if _sha256(wheel) != NUMPY_SHA256:
        raise Unavailable("NumPy's wheel was not used, because its hash is not the pinned one.")
    return folder


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _licences(editor: dict[npm.Package, Path]) -> str:
    parts = [
        f"{PYODIDE} is under the Mozilla Public License 2.0, and the Python in it is under the "
        "Python Software Foundation License. The source is at https://github.com/pyodide/pyodide.",
        "NumPy's licences are inside its wheel, served as bytecode and without its tests and f2py.",
        *(f"{p}\n\n{(folder / 'LICENSE').read_text('utf-8')}" for p, folder in editor.items()),
    ]
    return "\n\n\n".join(parts)
