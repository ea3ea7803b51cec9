import sys

import pytest

from grader.cli import COMMANDS, main


@pytest.mark.parametrize(
    ("inside", "arguments", "advice"),
    [
        ("..", "grade linkage", "course init"),
        (".", "release linkge", "Choose from: linkage"),
        (".", "check linkage nowhere.ipynb", "nowhere.ipynb"),
        (".", "check linkage secret.txt", "cannot be read"),
        (".", "demo .", "not empty"),
        (".", "init other --roster course.json", "student_id"),
        (".", "roster nowhere.csv", "Check its name"),
        (".", "collect linkage .", "holds the course itself"),
        (".", "due linkage --penalty 5", "no due date"),
        (".", "due linkage 2027-03-01 --zone EST", "America/New_York"),
        (".", "export linkage --to csv --column x", "--to canvas"),
    ],
)
def test_errors_say_what_to_do(classroom, monkeypatch, capsys, inside, arguments, advice):
    monkeypatch.chdir(classroom.root / inside)
    assert main(arguments.split()) == 1
    assert advice in capsys.readouterr().err


def test_nothing_is_graded_or_exported_before_a_release(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init", "."]) == 0
    for arguments in ["grade linkage --unconfined", "export linkage --to csv"]:
        assert main(arguments.split()) == 1
        assert "course release linkage" in capsys.readouterr().err


def test_init_leaves_another_nbgrader_course_alone(tmp_path):
    config = tmp_path / "nbgrader_config.py"
    config.write_text("# mine")
    assert main(["init", str(tmp_path)]) == 1
    assert config.read_text() == "# mine"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: course {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "module", "extra"),
    [("book", "grader.site.site", "book"), ("init x", "grader.workflow.init", "grader")],
)
def test_an_error_names_the_extra_to_install(monkeypatch, capsys, arguments, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert main(arguments.split()) == 1
    assert f'pip install ".[{extra}]"' in capsys.readouterr().err


def test_feedback_links_to_the_published_book(classroom, tmp_path, monkeypatch):
    (tmp_path / "_config.yml").write_text("repository:\n  url: https://github.com/Owner/book")
    monkeypatch.setattr("grader.site.repository.CHECKOUT", tmp_path)
    for options, url in [
        ([], "https://owner.github.io/book/"),
        (["--book-url", "https://example.edu/"], "https://example.edu/"),
        ([], "https://example.edu/"),
    ]:
        assert main(["init", str(classroom.root), *options]) == 0
        assert classroom.course.around(classroom.root).book_url == url
