"""The settings that make nbgrader use this course's judge.

Every course folder's nbgrader_config.py imports `use_course_judge` from here, so it cannot move.
"""

import logging
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, SaveAutoGrades, SaveCells
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from grader.course.folder import Course
from grader.errors import CourseError
from grader.nbgrader_side.files import CONFIG_FILE, GRADEBOOK, gradebook_url, needs_escaping
from grader.nbgrader_side.misplaced import recover_gradebook
from grader.nbgrader_side.paths import take_folder_names_literally

OUR_PREPROCESSORS = {
    ClearSolutions: "grader.nbgrader_plugins.preprocessors.KeepBlanks",
    Execute: "grader.nbgrader_plugins.preprocessors.Judge",
    SaveAutoGrades: "grader.nbgrader_plugins.preprocessors.SaveOtherGrades",
    SaveCells: "grader.nbgrader_plugins.preprocessors.SaveAllCellsOrNone",
}


def use_course_judge(c: Config) -> None:
    """Swap in our preprocessors, plugins and feedback pages. Other assignments are unaffected."""

    def swapped(steps: Any) -> list[Any]:
        return [OUR_PREPROCESSORS.get(step, step) for step in steps.default()]

    c.GenerateAssignment.preprocessors = swapped(GenerateAssignment.preprocessors)
    c.Autograde.autograde_preprocessors = swapped(Autograde.autograde_preprocessors)
    c.AssignLatePenalties.plugin_class = "grader.nbgrader_side.api.PercentPerDay"
    c.ExportApp.plugin_class = "grader.nbgrader_plugins.export.SafeExport"
    c.GenerateFeedback.exporter_class = "grader.nbgrader_plugins.feedback.FeedbackExporter"
    c.GenerateFeedback.force = True  # `course grade` has written a page before any marks by hand

    take_folder_names_literally()
    gradebook = Path(c.CourseDirectory.get("root", ".")).absolute() / GRADEBOOK
    if needs_escaping(gradebook) and "db_url" not in c.CourseDirectory:
        c.CourseDirectory.db_url = gradebook_url(gradebook)
        recover_gradebook(gradebook.parent, c.CourseDirectory.get("course_id", ""))


def course_directory(course: Course) -> CourseDirectory:
    """nbgrader's view of the course, with the instructor's settings as its `config`."""
    try:
        config = PyFileConfigLoader(CONFIG_FILE, str(course.root)).load_config()
    except Exception as error:
        raise CourseError(f"Mend {course.root / CONFIG_FILE}: {error!r}") from error
    return CourseDirectory(config=config, log=logging.getLogger(__name__))
