"""An item of a worksheet: the lines under one number, and the group that it stands in."""

from __future__ import annotations

from dataclasses import dataclass, field

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.lines import Label, Line


@dataclass
class Group:
    """Items that follow one another, with the instructions and the shared text above them."""

    heading: str = ""
    standing: list[Line] = field(default_factory=list)  # from earlier on, for the whole sheet
    preamble: list[Line] = field(default_factory=list)


@dataclass
class Item:
    """The first line has the item's own label, if any. A later label begins a part or an option."""

    label: Label | None
    lines: list[Line]
    group: Group = field(default_factory=Group)
    doubt: str = ""
    asks: bool = field(init=False)
    last_parts: dict[str, int] = field(default_factory=dict)  # the latest value in each style

    def __post_init__(self) -> None:
        self.asks = cues.asks(self.lines[0].text)

    def add(self, line: Line) -> None:
        if line.label and line.label == self.label and not line.text:  # "2a" is followed by "2b"
            return
        if line.label and line.label.kind == "bullet":
            line = line._replace(label=None)
        if line.label:
            self.last_parts[line.label.style] = line.label.value
        self.lines.append(line)
        self.asks = self.asks or (not line.is_data and cues.asks(line.text))

    @property
    def text(self) -> str:
        """The start of the item, which is enough to tell what it is about."""
        return "\n".join(line.text for line in self.lines[:20]).strip()
