from grader.assignments import NAMES, built_in


def test_every_section_that_feedback_names_is_in_the_book(site):
    assignments = list(map(built_in, NAMES))
    exercises = [e for a in assignments for e in [*a.pencil, *a.code, *a.twists.values()]]
    mistakes = [m for a in assignments for m in a.mistakes.values() if m.section]
    for section in {part.section for part in [*exercises, *mistakes]}:
        page, _, anchor = section.path.partition("#")
        text = (site / page).read_text(encoding="utf-8")
        assert not anchor or f'id="{anchor}"' in text, section
