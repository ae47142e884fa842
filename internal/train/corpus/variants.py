"""Makes new rows out of real ones."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .grammar import Grammar
from .rows import LOCATION, ORG, PERSON, Row, Run

PRONOUNS = {
    "en": "he|she|him|his|the patient|the doctor|the customer|the driver|someone",
    "de": "er|ihn|ihm",
    "fr": "elle|le rapporteur",
    "es": "él|ella|el paciente|la paciente",
    "pt": "ele|ela",
    "it": "lui|lei|egli|ella",
    "nl": "hij|hem",
}


def with_other_names(row: Row, grammar: Grammar) -> Row:
    """Put invented names in place of the row's own, so that the context has to tell."""

    def swap(run: Run) -> Iterable[Run]:
        words, roll = len(run.text.split()), grammar.rng.random()
        if run.label == PERSON and roll < 0.04:
            return [Run(f"<PERSON_{words}>")]
        if run.label == PERSON:
            given = run.text.title() in grammar.people.usual_given
            template = "{PERSON}" if words > 1 else "{GIVEN}" if given else "{FAMILY}"
        elif run.label == LOCATION and roll < 0.6:
            template = "{VILLAGE}|{TOWN}"
        elif run.label == ORG and roll < 0.5 and not run.text.isupper():
            template = "{COMPANY}" if words > 1 else "{=ORG {coined}|{known}|{software}}"
        else:
            return [run]
        case = str.upper if run.text.isupper() else str.lower if run.text.islower() else str
        return [new._replace(text=case(new.text)) for new in grammar.expand(template, row.lang)]

    return replace(row.edited(swap), source="swapped/" + row.source)


def disguised(row: Row, rng: random.Random, lower: float) -> Row:
    """Sometimes return the row in one letter case, with CRLF, or as a JSON string holds it."""
    roll = rng.random()
    if roll < 0.025:
        return row.mapped(str.upper)
    if roll < 0.05:
        return row.mapped(lambda text: json.dumps(text, ensure_ascii=roll < 0.04)[1:-1])
    if roll < 0.06:
        return row.mapped(lambda text: text.replace("\n", "\r\n"))
    return row.mapped(str.lower) if roll < 0.06 + lower else row


def carelessly_typed(row: Row, rng: random.Random) -> Row:
    """Return the row without capitals, or without those of its names."""
    everywhere = rng.random() < 0.6
    row = row.edited(lambda r: [r._replace(text=r.text.lower()) if everywhere or r.label else r])
    return replace(row, source="swapped/" + row.source)


def without_pronouns(row: Row, grammar: Grammar) -> Row:
    """Put names in place of some pronouns, and addresses in place of some places."""

    def swap(run: Run) -> Iterator[Run]:
        if run.label == LOCATION and grammar.rng.random() < 0.1:
            yield from grammar.expand("{ADDRESS}", row.lang)
        elif run.label:
            yield run
        else:
            parts = re.split(rf"(?i)(?<![\w'’-])({PRONOUNS[row.lang]})(?= )", run.text)
            for i, part in enumerate(parts):
                if i % 2 and grammar.rng.random() < 0.6:
                    yield from grammar.expand("{NAME}|{GIVEN}|{FAMILY}", row.lang)
                    yield Run("'s" if part.lower() == "his" else "")
                else:
                    yield Run(part)

    return replace(row.edited(swap), source="swapped/" + row.source)


def with_odd_identifiers(row: Row, grammar: Grammar) -> Row:
    """Rename a few words of code or of a program's message to rare names.

    Variables, libraries and products are often called what someone is called.
    """
    rng, text = grammar.rng, row.text
    words = sorted(set(re.findall(r"(?<=[ \t(=])[A-Za-z][a-z]{3,}\b", text)))
    for word in rng.sample(words, min(len(words), 1 + len(text) // 200)):
        name = grammar.people.part(rng.choice(["given", "family"]), "rare")
        title = word.istitle() or rng.random() < 0.3
        text = re.sub(rf"\b{word}\b", name if title else name.lower(), text)
    return Row("swapped/" + row.source, row.lang, [Run(text)])


def run_together(rows: Iterable[Row], rng: random.Random) -> Iterator[Row]:
    """Join rows of one language at random, so that no entity is known by an edge alone."""
    waiting: dict[str, Row] = {}
    for row in sorted(rows, key=lambda _: rng.random()):
        if before := waiting.pop(row.lang, None):
            ended = before.text.endswith((".", "?", "!"))
            gap = rng.choice(["\n", "\n", "\n\n", " " if ended else ". "])
            row = replace(before, runs=[*before.runs, Run(gap), *row.runs])
        if rng.random() < 0.45:
            waiting[row.lang] = row
        else:
            yield row
