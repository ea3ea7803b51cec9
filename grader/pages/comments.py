"""A marker's comment, written in Markdown with maths, as HTML that needs no script or network."""

import html
import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The attributes of MathML that only set its looks. TeX can also ask for href, style and class.
LOOKS = {"display", "displaystyle", "scriptlevel", "mathvariant", "mathsize", "linethickness"}
LOOKS |= {"stretchy", "fence", "form", "accent", "minsize", "maxsize", "movablelimits"}
LOOKS |= {"lspace", "rspace", "width", "columnalign", "columnspacing", "rowspacing"}
MATHS = re.compile(r'<math alttext="([^"]*)" display="(\w+)">.*?</math>', re.DOTALL)


def comment_html(markdown: str) -> Markup:
    """The comment with $maths$ as MathML. HTML in it stays text, and pictures become links."""
    return Markup(_markdown().render(markdown))


def with_maths_as_tex(page: str) -> str:
    """The page for a notebook's output, where Jupyter removes MathML but typesets TeX."""

    def tex(found: re.Match[str]) -> str:
        dollars = "$$" if found[2] == "block" else "$"
        return f"{dollars}{found[1]}{dollars}"

    return MATHS.sub(tex, page)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.enable(["table", "strikethrough"]).disable("image")
    markdown.use(
        dollarmath_plugin,
        renderer=_maths_html,
        allow_labels=False,
        allow_digits=False,  # so that "$5 and $10" is not maths
        double_inline=True,
    )
    # A comment's headings must not pass for the headings of exercises.
    markdown.add_render_rule("heading_open", lambda *_: "<p><strong>")
    markdown.add_render_rule("heading_close", lambda *_: "</strong></p>\n")
    return markdown


def _maths_html(tex: str, options: dict[str, Any]) -> str:
    """MathML or, if the TeX cannot be converted, the TeX itself."""
    display = "block" if options["display_mode"] else "inline"
    try:
        inside = "".join(map(_escaped, convert_to_element(tex, display=display)))
    except Exception:  # the converter's errors share no class
        return f"<code>{html.escape(tex)}</code>"
    return f'<math alttext="{html.escape(tex)}" display="{display}">{inside}</math>'


def _escaped(element: Element) -> str:
    r"""MathML whose text stays text. latex2mathml's own output lets \text{<script>} through."""
    looks = "".join(f' {k}="{html.escape(v)}"' for k, v in element.items() if k in LOOKS)
    text = html.escape(html.unescape(element.text or ""))
    return f"<{element.tag}{looks}>{text}{''.join(map(_escaped, element))}</{element.tag}>"
