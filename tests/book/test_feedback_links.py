from grader.assignments import NAMES, built_in


def test_every_section_that_feedback_names_is_in_the_book(site):
    assignments = list(map(built_in, NAMES))
    exercises = [e for a in assignments for e in [*a.pencil, *a.code, *a.twists.values()]]
    for section in {
        part.section or e.section
        for e in exercises
        for part in [e, *getattr(e, "named_mistakes", e.mistakes)]
    }:
        page, _, anchor = section.path.partition("#")
        text = (site / page).read_text(encoding="utf-8")
        assert not anchor or f'id="{anchor}"' in text, section
