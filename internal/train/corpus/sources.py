"""Brings the public and the model-labelled sets to one convention.

A PERSON is a name without its title. An ADDRESS runs from the street to the town.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .rows import ADDRESS, LOCATION, ORG, PERSON, UNKNOWN, Row, Run, read

TITLES = re.compile(
    r"(?:(?:mr|mrs|ms|miss|mister|dr|dra|doctor|prof|professor|sir|lord|lady|madame?|mme|mlle|"
    r"monsieur|captain|capt|colonel|col|major|general|gen|lieutenant|lt|sergeant|sgt|rev|reverend|"
    r"president|vice|senator|sen|rep|gov|governor|judge|justice|mayor|minister|prime|secretary|"
    r"chairman|king|queen|prince|princess|pope|bishop|father|mother|aunt|uncle|cousin|brother|"
    r"sister|master|squire|count|countess|duke|duchess|the|old|young|little|poor|dear|herrn?|frau|"
    r"sra?|señora?|doña|dona|senhora?|signora?|dott|heer|meneer|mevrouw)(?:\.\s*|\s+))+(?=\w)",
    re.IGNORECASE,
)
STREET = re.compile(
    r"(?:rue|boulevard|avenue|quai|rua|calle|via) .*|.*(?: street| avenue| road|straße|straat)",
    re.IGNORECASE,
)
# Shares kept of sets that are large, old or full of OCR errors.
SHARES = {"europeana_de": 0.1, "europeana_fr": 0.25, "europeana_nl": 0.15, "lener_br": 0.6}
# Model-labelled sets of modern text, of which one row in three is kept for checking.
CHECKED = {"porttinari", "common_voice"}
SURE = 0.85


def normal(run: Run, source: str, sure: float) -> Iterator[Run]:
    """Yield run under our convention. A score under sure makes it UNKNOWN."""
    if run.label not in (PERSON, ADDRESS, ORG, LOCATION):
        yield Run(run.text)
    elif run.score < sure or (run.label == LOCATION and STREET.fullmatch(run.text)):
        yield Run(run.text, UNKNOWN)
    elif run.label != PERSON:
        yield run
    elif source == "sec_filings" and re.search("(?i)borrower|lender", run.text):
        yield Run(run.text)
    elif source.startswith("europeana") and run.text.startswith("M. "):
        yield from (Run("M. "), Run(run.text[3:], PERSON))
    else:
        title = TITLES.match(run.text)
        name = run.text[title.end() if title else 0 :]
        yield Run(run.text.removesuffix(name))
        # LitBank marks whole noun phrases, and IRC's people are mostly nicknames.
        vague = len(name.split()) > 6 or (source == "litbank" and not name.istitle())
        yield Run(name, UNKNOWN if vague or (source == "irc" and " " not in name) else PERSON)


def join_addresses(row: Row) -> Row:
    """Make one address of a street and the postcode and town that follow it."""
    runs: list[Run] = []
    for run in row.runs:
        follows = len(runs) > 1 and runs[-2].label == ADDRESS and len(runs[-1].text) < 4
        if follows and run.label in (ADDRESS, LOCATION) and ("." not in runs[-1].text or run.text[0].isdigit()):
            runs[-2:] = [Run(runs[-2].text + runs[-1].text + run.text, ADDRESS)]
        else:
            runs.append(run)
    return replace(row, runs=runs)


def load(path: Path, sure: float = SURE) -> Iterator[Row]:
    for row in read(path):
        runs = [new for run in row.runs for new in normal(run, row.source, sure) if new.text]
        yield join_addresses(replace(row, runs=runs))


def labelled(folder: Path, rng: random.Random) -> list[Row]:
    """Return the rows of the public labelled sets."""
    rows = (row for path in sorted(folder.glob("*.jsonl.gz")) for row in load(path))
    return [row for row in rows if rng.random() < SHARES.get(row.source, 1)]


def silver(folder: Path) -> tuple[list[Row], list[Row]]:
    """Return the model-labelled rows for training, and those set aside for checking."""
    train: list[Row] = []
    check: list[Row] = []
    for path in sorted(folder.glob("*.jsonl")):
        for i, (row, unfiltered) in enumerate(zip(load(path), load(path, 0), strict=True)):
            if row.source in CHECKED and i % 3 == 0:
                check.append(unfiltered)
            else:
                train.append(replace(row, source="silver/" + row.source))
    return train, check
