"""The library's wheel, which the site offers."""

import subprocess
import sys
from importlib.metadata import PathDistribution
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from grader.site.wheel import STEM, write_wheel


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return write_wheel(tmp_path_factory.mktemp("downloads"))


def test_it_holds_the_library_and_nothing_of_the_grader(wheel):
    with ZipFile(wheel) as archive:
        names = archive.namelist()
        assert {name.split("/")[0] for name in names} == {"lecture_lib", f"{STEM}.dist-info"}
        assert [name for name in names if name.endswith(".pyc")] == []
        assert [name for name in names if b"BEGIN SOLUTION" in archive.read(name)] == []
        assert b"MIT" in archive.read(f"{STEM}.dist-info/LICENSE")


@pytest.mark.slow
def test_pip_installs_it_with_its_data_and_its_demos(wheel, tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path, wheel], check=True, capture_output=True)
    needs = PathDistribution(tmp_path / f"{STEM}.dist-info").requires
    expected = {"array-api-compat", "matplotlib", "numpy", "psutil", "scipy"}
    assert {Requirement(text).name for text in needs} == expected
    code = (
        "from lecture_lib import datasets, demos; datasets.penguins(); "
        "assert 'Forward' in demos.merge_stepper()._repr_html_(); print(demos.__file__)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert imported.startswith(str(tmp_path))
