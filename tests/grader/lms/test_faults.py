"""One student's fault holds that student alone. Every student and download here is synthetic."""

import json
import stat
import struct
import zipfile

import pytest

from grader.course.folder import write_whole
from tests.grader.lms.systems import Gradescope, Moodle, people, write_zip

SOUND, FAULTY = CLASS = people(2)
FOLDER = Moodle(None, CLASS, "warmup").folder_of(FAULTY)


def adding(*names, mode=0):
    def add(path):
        with zipfile.ZipFile(path, "a") as archive:
            for name in names:
                entry = zipfile.ZipInfo(f"{FOLDER}/{name}")
                entry.external_attr = mode << 16
                archive.writestr(entry, "extra")

    return add


def stating(offset, form, value):
    """Add a file, and change one field of its entry in the zip's directory."""

    def change(path):
        adding("data.bin")(path)
        data = bytearray(path.read_bytes())
        struct.pack_into(form, data, data.rindex(b"PK\1\2") + offset, value)
        path.write_bytes(data)

    return change


FAULTS = {
    "21,000 of 21,001 files": adding(*(f"venv/{n}.py" for n in range(21_000))),
    "3,000,0": stating(24, "<I", 3 * 10**9),
    "needs a password": stating(8, "<H", 1),
    "compression method": stating(10, "<H", 99),
    "Bad CRC": stating(16, "<I", 0),
    "leads out": adding("../../x", "..\\..\\y"),
    "is a link": adding("secret", mode=stat.S_IFLNK),
}


def handed_in(desk, system):
    desk("roster", system.class_list())
    for person in CLASS:
        system.submit(person, desk.notebook(person.number))
    return system


@pytest.mark.slow
@pytest.mark.parametrize("cause", FAULTS)
def test_the_student_is_held_by_name_until_the_note_is_deleted(desk, tmp_path, cause):
    download = handed_in(desk, Moodle(tmp_path, CLASS, "warmup")).download()
    FAULTS[cause](download)
    said = desk("collect warmup --strict", download, code=3)
    assert f"{FAULTY.number}: Some files were not collected" in said
    assert list(desk.scores().values()) == ["8", "needs_attention"]
    note, notebook = sorted(desk.root.glob(f"submitted/{FAULTY.number}/warmup/*"))
    assert cause in note.read_text() and notebook.name == "warmup.ipynb"
    assert not list(tmp_path.rglob("[xy]"))
    note.unlink()
    desk("collect warmup --strict", download)
    assert list(desk.scores().values()) == ["8", "8"]


def test_a_sound_download_mends_a_damaged_one_and_has_its_time(desk, tmp_path):
    system = handed_in(desk, Moodle(tmp_path, CLASS, "warmup"))
    desk("due warmup 2026-02-28 --zone UTC --penalty 10")
    FAULTS["Bad CRC"](damaged := system.download())
    for download in (damaged, system.download()):
        desk("collect warmup", download, "--worksheet", system.worksheet())
    assert list(desk.scores().values()) == ["8", "8"]


def test_a_link_or_only_a_checkpoint_in_a_folder_is_not_missing_work(desk, tmp_path):
    for student in ("s0", "s1", "s2", "s3"):
        desk("roster --add", student)
    download = tmp_path / "download"
    write_whole(download / "s0.ipynb", json.dumps(desk.notebook("s0")))
    (download / "s1").symlink_to(desk.root)
    write_whole(download / "s2/.ipynb_checkpoints/warmup-checkpoint.ipynb", "{}")
    write_whole(download / "s3/.DS_Store", "")
    desk("collect warmup", download)
    assert list(desk.scores().values()) == ["8", "needs_attention", "needs_attention", "missing"]
    assert [path.name for path in desk.root.glob("submitted/s1/*/*")] == ["NOT-COLLECTED.txt"]


def test_a_submission_that_gradescope_lists_without_files_is_not_missing(desk, tmp_path):
    files = handed_in(desk, Gradescope(tmp_path, CLASS, "warmup")).files()
    del files[list(files)[1]]
    desk("collect warmup", write_zip(tmp_path / "a.zip", files))
    assert list(desk.scores().values()) == ["8", "needs_attention"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_files_of_one_name_are_both_kept(desk, tmp_path):
    download = handed_in(desk, Moodle(tmp_path, CLASS, "warmup")).download()
    adding("notes.txt", "notes.txt")(download)
    desk("collect warmup --strict", download)
    assert len(list(desk.root.glob(f"submitted/{FAULTY.number}/warmup/*notes.txt"))) == 2
