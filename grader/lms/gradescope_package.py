"""`course export --to gradescope`: a zip with all that Gradescope needs to mark one assignment."""

import json
import stat
import sys
from dataclasses import asdict
from importlib.metadata import requires, version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.course.assignments import released_assignment
from grader.course.credit import credit_path
from grader.course.folder import SECRET, SETTINGS, Course
from grader.course.releases import load_releases
from grader.course.roster import ROSTER
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.grading.marking.marker import inputs_secret
from grader.lms.autograder.run import COURSE, PACKING
from grader.nbgrader_side.gradebook import Marksheet
from grader.sandbox.installed import distributions_for
from grader.workflow.roster import whole_roster

PACKAGES = Path(__file__).parents[2]
SCRIPTS = ("setup.sh", "run_autograder")
# At the versions that are installed here: another NumPy might draw other inputs.
PINNED = (
    *("ipython", "matplotlib", "numpy", "pandas", "scipy", "tqdm"),  # for students' code
    *("filelock", "jedi", "packaging", "psutil", "ruff"),  # for the grader
)
LINUX_ONLY = ("py-landlock", "pyseccomp")


def write_autograder(course: Course, name: str, out: Path | None = None) -> Path:
    """The zip holds this assignment's keys and the roster, but nothing that exams come from."""
    assignment = released_assignment(course, name)
    with course.locked():
        load_releases(course, name)  # refuses if there is none, or a damaged one
        with Marksheet(course, name) as sheet:
            points = sheet.points
        contents = _program() | _course_part(course, name)
    contents[Path(PACKING)] = json.dumps({"name": name, "points": points}).encode()
    contents[Path("python-version.txt")] = b"%d.%d" % sys.version_info[:2]
    contents[Path("requirements.txt")] = _requirements(course)

    out = out or course.root / "exports" / f"{name}-gradescope.zip"
    with Staging() as staging, ZipFile(staging.new_file(out), "w") as archive:
        for path, content in contents.items():
            entry = ZipInfo(path.as_posix())
            entry.create_system = 3  # Unix, or a zip made on Windows would lose the modes
            entry.external_attr = (stat.S_IFREG | (0o755 if str(path) in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)

    by_hand = points[assignment.written.id] if assignment.written else 0
    print(f"Autograder: {out}")
    print(
        f"On Gradescope, set the autograder's points to {sum(points.values()) - by_hand:g}, and "
        f"enable manual grading with a question worth {by_hand:g}.\n"
        "The zip holds the keys: keep it from students. It applies no late penalty.\n"
        "Before you publish, settle each submission that starts with “Needs attention”: its score "
        "counts only what could be marked."
    )
    return out


def _program() -> dict[Path, bytes]:
    """Our two packages as they are installed, and the scripts, with Linux's line ends."""
    files = [path for package in ("grader", "lecture_lib") for path in _files(PACKAGES / package)]
    scripts = {
        Path(s): (PACKAGES / "grader/lms/autograder" / s).read_text("utf-8") for s in SCRIPTS
    }
    return {path.relative_to(PACKAGES): path.read_bytes() for path in files} | {
        path: text.encode() for path, text in scripts.items()
    }


def _course_part(course: Course, name: str) -> dict[Path, bytes]:
    """What marking reads. The instructor's other assignments stay behind; their data files go."""
    own = [
        path
        for path in _files(course.root / "assignments")
        if path.suffix != ".py" or path.stem == name or path.stem.startswith("_")
    ]
    releases = [*course.releases(name).glob("*.json"), course.notebook("release", name)]
    settings = [course.root / SETTINGS, credit_path(course, name)]
    files = [path for path in [*settings, *releases, *own] if path.exists()]
    students = [asdict(student) for student in whole_roster(course).students.values()]
    return {COURSE / path.relative_to(course.root): path.read_bytes() for path in files} | {
        COURSE / ROSTER: json.dumps(students).encode(),
        COURSE / SECRET: inputs_secret(course, name).encode(),
    }


def _requirements(course: Course) -> bytes:
    """What setup.sh installs. A build's own label, like "+cpu", is in no public version."""
    for library in set(course.libraries) - sys.stdlib_module_names:
        if not distributions_for([library]):
            raise CourseError(
                f"{SETTINGS} allows {library}, which is not installed here. "
                "Install it, so that the autograder can get the same version."
            )
    packages = sorted({*PINNED, *distributions_for(course.libraries)})
    lines = [f"{package}=={version(package).partition('+')[0]}" for package in packages]
    declared = {line.partition(";")[0].strip() for line in requires("cluster-course") or []}
    lines += sorted(line for line in declared if line.startswith(LINUX_ONLY))
    if (course.root / "assignments" / "requirements.txt").exists():
        lines.append(f"-r {COURSE}/assignments/requirements.txt")
    return "".join(f"{line}\n" for line in lines).encode()


def _files(folder: Path) -> list[Path]:
    """Without caches and hidden files."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    ]
