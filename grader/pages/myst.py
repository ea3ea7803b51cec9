"""Find and replace the parts of MyST, the book's Markdown. markdown-it-py does the parsing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role.index import myst_role

RoleForm = Callable[[str, str], str]  # the replacement for {name}`text`, from the name and the text


@dataclass(frozen=True)
class Directive:
    """A fenced block that opens with `{name} argument`. `body` leaves out its options."""

    name: str
    argument: str
    body: str


def directives_in(text: str) -> list[Directive]:
    """The directives in order, including those inside others."""
    found = []
    for token in _parser().parse(text):
        if directive := _directive_of(token):
            found += [directive, *directives_in(directive.body)]
    return found


def code_blocks_in(text: str, language: str) -> list[str]:
    """The fenced code in this language, including that inside directives."""
    texts = [text, *(directive.body for directive in directives_in(text))]
    tokens = [token for part in texts for token in _parser().parse(part)]
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def subheading_lines(text: str) -> list[int]:
    """The number, from 0, of each line that starts a heading below the title."""
    headings = [token for token in _parser().parse(text) if token.type == "heading_open"]
    return [h.map[0] for h in headings if h.map and h.level == 0 and h.tag != "h1"]


def to_markdown(text: str, role_form: RoleForm, directive_form: Callable[[Directive], str]) -> str:
    """The text without labels, and with each role and directive in the form that is given for it.

    All other text stays as it was written. Roles are converted in reading order, and a directive
    after whatever it contains.
    """
    lines = text.split("\n")
    result: list[str] = []
    copied = 0  # the number of lines dealt with
    for token in _parser().parse(text):
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "myst_target":
            replacement = []
        elif token.type == "inline":
            replacement = [_with_roles_replaced("\n".join(lines[start:end]), role_form)]
        elif directive := _directive_of(token):
            argument = _with_roles_replaced(directive.argument, role_form)
            body = to_markdown(directive.body, role_form, directive_form)
            markdown = directive_form(replace(directive, argument=argument, body=body))
            replacement = [indent(markdown, " " * lines[start].index(token.markup))]
        else:
            continue
        result += lines[copied:start] + replacement
        copied = end
    return "\n".join(result + lines[copied:])


def _with_roles_replaced(text: str, role_form: RoleForm) -> str:
    pieces, copied = [], 0
    for token in _parser().inline.parse(text, _parser(), {}, []):
        if token.type == "myst_role":
            start, end = token.meta["span"]
            pieces += [text[copied:start], role_form(token.meta["name"], token.content)]
            copied = end
    return "".join([*pieces, text[copied:]])


def _directive_of(token: Token) -> Directive | None:
    """The directive that the token stands for, or None if it is anything else."""
    name, _, argument = token.info.strip().partition(" ")
    if token.type not in ("fence", "colon_fence") or not name.startswith("{"):
        return None
    body = "\n".join(dropwhile(_is_option, token.content.split("\n")))
    return Directive(name.strip("{}"), argument.strip(), body.strip())


def _is_option(line: str) -> bool:
    return line.startswith(":") and not line.startswith(":::")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    parser.use(colon_fence_plugin).use(myst_block_plugin).use(dollarmath_plugin)
    parser.inline.ruler.before("backticks", "myst_role", _role_with_span)
    return parser


def _role_with_span(state: StateInline, silent: bool) -> bool:
    """The plugin's rule for roles, which also records where the role is. Inline tokens do not."""
    start = state.pos
    is_role = myst_role(state, silent)
    if is_role and not silent:
        state.tokens[-1].meta["span"] = start, state.pos
    return is_role
