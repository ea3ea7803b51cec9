"""The addresses that follow from `repository: url:` in _config.yml."""

import re
from dataclasses import dataclass

import yaml

from grader.errors import CourseError
from grader.pages.book import CHECKOUT, PACKED

# The Pages workflow puts the built site on this branch, where Colab can open its notebooks.
BRANCH = "gh-pages"


@dataclass(frozen=True)
class Repository:
    """A repository on GitHub."""

    owner: str
    name: str

    @classmethod
    def at(cls, url: str) -> "Repository":
        """The repository at an HTTPS or SSH address. Raises CourseError if it is not GitHub's."""
        address = r"(?:https://(?:www\.)?|git@)github\.com[/:]([\w-]+)/([\w.-]+?)(?:\.git)?/?"
        found = re.fullmatch(address, url.strip(), re.ASCII | re.IGNORECASE)
        if not found:
            raise CourseError(
                f"In _config.yml the repository's url is {url!r}. "
                "Pages and Colab need the form https://github.com/OWNER/NAME."
            )
        return cls(*found.groups())

    @property
    def site(self) -> str:
        """The address at which GitHub Pages publishes the book."""
        host = f"{self.owner}.github.io".lower()
        return f"https://{host}/" + ("" if self.name.lower() == host else f"{self.name}/")

    @property
    def requirement(self) -> str:
        """What to give pip for `lecture_lib`."""
        return f"git+https://github.com/{self.owner}/{self.name}"

    def colab(self, notebook: str) -> str:
        """The address that opens a notebook in Colab, given the notebook's path in the site."""
        return (
            "https://colab.research.google.com/github/"
            f"{self.owner}/{self.name}/blob/{BRANCH}/{notebook}"
        )


def published_site() -> str:
    """Where this copy of the book is published, or "" if its _config.yml does not say."""
    config = (PACKED if PACKED.is_dir() else CHECKOUT) / "_config.yml"
    url = yaml.safe_load(config.read_bytes()).get("repository", {}).get("url")
    return Repository.at(url).site if url else ""
