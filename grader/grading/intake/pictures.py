"""Find what a cell shows or points to besides its text: it may be a photo of the answers."""

import re
from collections.abc import Iterator
from typing import Any

PASTED = re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[A-Za-z0-9+/=]+")
SAFE_TO_SHOW = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+")
SHOWS_A_FILE = re.compile(r"\b(Image|imread|IFrame|SVG|Video|display_(png|jpeg|pdf))\b")
EMBEDS = r"<(?:img|embed|iframe|object)\b[^>]{,500}?\b(?:src|data)\s*=\s*"
# Buttons such as "Open in Colab", which sites add to a notebook.
BADGE = re.compile(
    r"https?://(img\.shields\.io/|badgen\.net/|deepnote\.com/buttons/"
    r"|\S*(badge|open-in-|studiolab)[^\s.]*\.svg)"
)
LINKS = (
    r"!\[[^\]\n]{,200}\]\(\s*<?([^)>\n]+)",
    r"!\[([^\]\n]{,200})\]\[",
    rf"{EMBEDS}\\?[\"']([^\"'>\\]+)",
    rf"{EMBEDS}([^\s\"'>\\]+)",
    r"\]\(\s*<?((?!https?:)[^)>\n]{1,200}\.(?:pdf|png|jpe?g|heic|docx?))",
    r"(https?://[\w.-]{,80}(?:(?:drive|docs|photos)\.google|goo\.gl|dropbox|1drv|sharepoint|imgur"
    r"|icloud|overleaf)[^\s)>\"']*)",
    r"\b(?:Image|Image\.open|imread|IFrame|SVG)\(\s*(?:\w+\s*=\s*)?r?[\"']([^\"'\n]+)",
)


def pictures_in(cell: dict[str, Any], text: str) -> tuple[str, ...]:
    """As data: addresses, what is attached to a cell, pasted into it, or shown by it from a file.

    A plot that the cell's code drew is not among them.
    """
    attachments, outputs = cell.get("attachments"), cell.get("outputs")
    bundles = list(attachments.values()) if isinstance(attachments, dict) else []
    if SHOWS_A_FILE.search(text) and isinstance(outputs, list):
        bundles += [output.get("data") for output in outputs if isinstance(output, dict)]
    attached = [address for bundle in bundles for address in _addresses(bundle)]
    return (*attached, *PASTED.findall(text))


def links_in(text: str) -> list[str]:
    """The pictures and shared documents that some text shows or links to, but does not hold."""
    text = PASTED.sub("data:", text)
    found = (link.strip() for pattern in LINKS for link in re.findall(pattern, text, re.IGNORECASE))
    outside = (link for link in found if not link.startswith(("data:", "attachment:")))
    return [link[:200] for link in outside if not BADGE.match(link)]


def _addresses(bundle: Any) -> Iterator[str]:
    for kind, content in bundle.items() if isinstance(bundle, dict) else ():
        if not kind.startswith("text/"):
            encoded = "".join(map(str, content)) if isinstance(content, list) else str(content)
            yield f"data:{kind};base64,{''.join(encoded.split())}"
