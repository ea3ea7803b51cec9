"""Results as tables that read well in a notebook and in a terminal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape

MAX_SHOWN = 14


@dataclass(frozen=True, repr=False)
class Table:
    """A captioned table whose first column names the rows. Long and wide ones are cut short.

    `marked` holds the (row, column) of each cell to stress.

    >>> Table("Heights", ["merge", "height"], [["A + B", 1 / 3]])
    Heights
    merge  height
    A + B  0.3333
    """

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    marked: Collection[tuple[int, int]] = ()

    def _shown(self) -> list[list[tuple[str, bool]]]:
        """The header, then the rows, as (text, is it marked) cells."""
        lines = [self.header, *self.rows]

        def cell(line: int | None, column: int | None) -> tuple[str, bool]:
            if line is None or column is None:
                return "…", False
            return _text(lines[line][column]), (line - 1, column) in self.marked

        columns = _shown_positions(len(self.header))
        return [[cell(line, column) for column in columns] for line in _shown_positions(len(lines))]

    def __repr__(self) -> str:
        lines = [[f"*{t}*" if marked else t for t, marked in line] for line in self._shown()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = ["  ".join(map(str.rjust, line, widths)).rstrip() for line in lines]
        return "\n".join([self.caption, *body])

    def _repr_html_(self) -> str:
        header, *rows = (
            [f"<mark><b>{escape(t)}</b></mark>" if marked else escape(t) for t, marked in line]
            for line in self._shown()
        )
        head = "".join(f'<th scope="col">{text}</th>' if text else "<td></td>" for text in header)
        body = "".join(
            f'<tr><th scope="row">{name}</th>{"".join(f"<td>{text}</td>" for text in rest)}</tr>'
            for name, *rest in rows
        )
        return (
            f'<table class="lecture-table"><caption>{escape(self.caption)}</caption>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )


class ShownAsTable:
    """A result that displays as its `table()`."""

    def table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def cluster_name(rows: Sequence[int], names: Sequence[str]) -> str:
    """A cluster named by its members: "CD" for letters, "{p1, p2}" otherwise."""
    members = [names[row] for row in sorted(rows)]
    if len(members) > 6:
        return f"{{{', '.join(members[:3])} and {len(members) - 3} more}}"
    if len(members) == 1 or all(len(name) == 1 and name.isalpha() for name in members):
        return "".join(members)
    return f"{{{', '.join(members)}}}"


def _shown_positions(count: int) -> list[int | None]:
    """The positions to show out of `count`, with None for the gap."""
    if count <= MAX_SHOWN:
        return list(range(count))
    return [*range(6), None, *range(count - 5, count)]


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.4g}" if abs(value) < 1 else f"{round(value, 4):.10g}"
