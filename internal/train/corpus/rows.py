"""Labelled text, as runs that can be edited without counting offsets."""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

# UNKNOWN marks text that may or may not be an entity. Training takes no lesson from it.
PERSON, ADDRESS, ORG, LOCATION, UNKNOWN = "PERSON", "ADDRESS", "ORG", "LOCATION", "UNKNOWN"


class Run(NamedTuple):
    """A stretch of text with one label, or none."""

    text: str
    label: str = ""
    score: float = 1.0


@dataclass(frozen=True)
class Row:
    """One labelled text."""

    source: str
    lang: str
    runs: list[Run]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def has(self, *labels: str) -> bool:
        return any(run.label in labels for run in self.runs)

    def edited(self, edit: Callable[[Run], Iterable[Run]]) -> "Row":
        """Return the row with each run replaced by what edit makes of it."""
        return replace(self, runs=[new for run in self.runs for new in edit(run) if new.text])

    def mapped(self, change: Callable[[str], str]) -> "Row":
        """Return the row with change applied to the text of each run."""
        return self.edited(lambda run: [run._replace(text=change(run.text))])


def read(path: Path) -> Iterator[Row]:
    """Read JSON Lines with byte-offset spans. Of overlapping spans the first stays."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            row = json.loads(line)
            text, runs, at = row["text"].encode(), [], 0
            for span in sorted(row.get("spans", []), key=lambda span: span["start"]):
                if span["start"] >= at:
                    runs.append(Run(text[at : span["start"]].decode()))
                    at = span["end"]
                    value = text[span["start"] : at].decode()
                    runs.append(Run(value, span["label"], span.get("score", 1.0)))
            runs.append(Run(text[at:].decode()))
            yield Row(row.get("source", path.name.split(".")[0]), row.get("lang", "en"), runs)


def write(path: Path, rows: Iterable[Row]) -> None:
    """Write rows in the form that read and `piighost eval` take."""
    with path.open("w", encoding="utf-8") as out:
        for row in rows:
            spans, at = [], 0
            for run in row.runs:
                start, at = at, at + len(run.text.encode())
                if run.label:
                    spans.append({"start": start, "end": at, "label": run.label})
            record = {"source": row.source, "lang": row.lang, "text": row.text, "spans": spans}
            out.write(json.dumps(record, ensure_ascii=False) + "\n")
