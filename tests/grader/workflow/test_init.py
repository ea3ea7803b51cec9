import os

import pytest

from grader.workflow.init import init


@pytest.mark.slow
def test_a_gradebook_is_made_without_an_activated_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    course = init(tmp_path / "clustering")
    assert (course.root / "gradebook.db").is_file()
    assert str(tmp_path) in os.get_exec_path()
