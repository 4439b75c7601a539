"""Small helpers for the XML of a Word file."""

from __future__ import annotations

from typing import Any

Element = Any  # of lxml, which has no type annotations of its own
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def name_of(element: Element) -> str:
    """Return a tag without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find(element: Element | None, path: str) -> Element | None:
    """Find a descendant by a path of names without namespaces, such as "pPr/numPr"."""
    return None if element is None else element.find("/".join(f"{{*}}{name}" for name in path.split("/")))


def find_all(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterfind("{*}" + name))


def attribute(element: Element, name: str) -> str | None:
    found: str | None = element.get(_WORD + name, element.get(_MATHS + name))
    return found


def value(element: Element | None, path: str) -> str | None:
    """Return the `val` of a property, or None if it is not set."""
    found = find(element, path)
    return None if found is None else attribute(found, "val")


def number(element: Element | None, path: str) -> int | None:
    text = value(element, path) or ""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def is_on(element: Element | None, path: str) -> bool:
    """A property such as bold is on if it is there, unless its value turns it off."""
    return find(element, path) is not None and value(element, path) not in ("0", "false", "off", "none")


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}

    def chain(self, style_id: str | None) -> list[Element]:
        """Return a style and those that it is based on, the nearest first."""
        styles: list[Element] = []
        while style_id and style_id in self._by_id and self._by_id[style_id] not in styles:
            styles.append(self._by_id[style_id])
            style_id = value(styles[-1], "basedOn")
        return styles
