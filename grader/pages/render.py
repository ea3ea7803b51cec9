"""Fill in the HTML templates. Whatever they are given is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.pages.comments import comment_html, prose_html
from grader.pages.layout import blocks_in
from grader.pages.pictures import image_url, png_url


def page(template: str, **values: object) -> str:
    """The file of templates/ with this name, filled in. A missing value is an error."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("grader.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["points"] = lambda number: f"{round(number, 2):g}"
    environment.filters["image_url"] = image_url
    environment.filters["png_url"] = png_url
    environment.filters["comment_html"] = comment_html
    environment.filters["prose_html"] = prose_html
    environment.filters["blocks"] = blocks_in
    return environment
