"""The adapter for Gradescope. Its roster is a plain class list, and it takes an autograder."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from grader.errors import CourseError
from grader.lms.adapter import Adapter, Claim, Context, KeyKind, Submission, by_unique_name
from grader.lms.archive import DownloadedFile
from grader.lms.matching import by_ids, by_name_unless_email_differs
from grader.lms.times import zoned_time

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 500_000_000


class Gradescope(Adapter):
    name = "Gradescope"
    key_kind = KeyKind.ATTEMPT
    rules = (by_ids, by_name_unless_email_differs)

    def claim(self, files: list[DownloadedFile], assignment: str) -> Claim:
        """An export has a folder for each submission, and `METADATA` says whose each one is."""
        metadata = {file.path: file for file in files}.get(METADATA)
        if metadata is None:
            return [], files
        listed = self._listed_in(metadata)
        contents, others = defaultdict(list), []
        for file in files:
            folder, _, below = file.path.partition("/")
            if folder in listed:
                contents[folder].append((below or folder, file))
            elif file is not metadata:
                others.append(file)
        submissions = [
            replace(submission, sources=by_unique_name(contents[folder]))
            for folder, group in listed.items()
            for submission in group
        ]
        return submissions, others

    def write_autograder(self, context: Context, out: Path) -> str:
        from grader.lms.gradescope.package import write_package  # slow, and for export alone

        return write_package(context, out)

    def _listed_in(self, metadata: DownloadedFile) -> dict[str, list[Submission]]:
        """By folder, a submission without files for each member of the group that sent it."""
        import yaml  # slow, and for Gradescope's downloads alone

        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # these read every value as text
        is_readable = not metadata.fault and metadata.size < MAX_METADATA_BYTES
        listed = defaultdict(list)
        try:
            for folder, entry in yaml.load(metadata.read() if is_readable else b"", loader).items():
                time = zoned_time(entry.get(":created_at", ""))
                people = entry[":submitters"] or [{}]
                for number, person in enumerate(people, 1):
                    key = folder if len(people) == 1 else f"{folder}.{number}"
                    name = person.get(":name", "").strip()
                    ids = tuple(person[f].strip() for f in (":sid", ":email") if person.get(f))
                    listed[folder].append(Submission(self, key, name, ids, time=time))
        except Exception:  # from the zip, from YAML, or from a part that is missing
            raise CourseError(f"{METADATA} is damaged. Export the submissions again.") from None
        return dict(listed)
