"""Expands the templates into labelled text.

A template file has sections, each a `[name]` line and then one alternative a
line. In an alternative, `{name}` is a section or one of the slots below,
`{a|b}` a choice, `{name*3}` one to three of them, `{=LABEL ...}` a labelled
stretch, `{^...}`, `{_...}` and `{~...}` capitals, lower case and title case,
`{@xx ...}` another language, `{#9A}` random digits and letters, `¶` a new line,
`→` a tab, and `⟨` and `⟩` literal braces. A language's file adds to the
sections of common.txt.
"""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from .people import HOME, People, faker
from .rows import ADDRESS, LOCATION, ORG, PERSON, Run

LITERALS = str.maketrans("¶→⟨⟩", "\n\t{}")
CASES: dict[str, Callable[[str], str]] = {"^": str.upper, "_": str.lower, "~": string.capwords}
RANDOM = {
    "9": string.digits,
    "1": "123456789",
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase,
    "x": "0123456789abcdef",
    "*": string.ascii_letters + string.digits,
}
ADDRESS_LOCALES = (
    "en_US en_GB en_CA en_AU en_IE en_IN en_NZ de_DE de_AT fr_FR es_ES es_MX es_AR es_CO pt_BR "
    "pt_PT it_IT nl_NL nl_BE sv_SE da_DK no_NO fi_FI pl_PL cs_CZ ro_RO id_ID hr_HR"
)


@cache
def sections(lang: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    folder = Path(__file__).with_name("templates")
    for path in [*sorted(folder.glob("common*.txt")), *sorted(folder.glob(lang + "*.txt"))]:
        for line in path.read_text(encoding="utf-8").splitlines():
            if header := re.fullmatch(r"\[(\w+)\]", line):
                section = found[header[1]]
            elif line:
                section.append(line)
    return dict(found)


@cache
def parse(template: str) -> list[list[tuple[bool, str]]]:
    """Split a template into its choices, and each into literals and the insides of braces."""
    choices: list[list[tuple[bool, str]]] = [[]]
    depth = start = 0
    for i, c in enumerate(template + "|"):
        if depth == 0 and c in "{|":
            choices[-1].append((False, template[start:i].replace("¦", "|").translate(LITERALS)))
            choices += [[]] if c == "|" else []
            start = i + 1
        elif depth == 1 and c == "}":
            choices[-1].append((True, template[start:i]))
            start = i + 1
        depth += (c == "{") - (c == "}")
    if depth:
        raise ValueError(f"unbalanced braces in {template!r}")
    return choices[:-1]


class Grammar:
    """A seeded expander. words and phrases hold each language's ordinary words and sentences."""

    def __init__(
        self,
        people: People,
        words: dict[str, list[str]],
        phrases: dict[str, list[str]],
        rng: random.Random,
    ) -> None:
        self.people, self.words, self.phrases, self.rng = people, words, phrases, rng

    def expand(self, template: str, lang: str) -> Iterator[Run]:
        for braced, text in self.rng.choice(parse(template)):
            if braced:
                yield from self.braces(text, lang)
            elif text:
                yield Run(text)

    def braces(self, inside: str, lang: str) -> Iterator[Run]:
        head, _, rest = inside.partition(" ")
        if re.fullmatch(r"=[A-Z]*", head) and rest:
            yield Run("".join(run.text for run in self.expand(rest, lang)), head[1:])
        elif re.fullmatch(r"@[a-z]{2}", head) and rest:
            yield from self.expand(rest, head[1:])
        elif inside[1:2] == "{" and inside[0] in CASES and len(parse(inside)) == 1:
            for run in self.expand(inside[1:], lang):
                yield run._replace(text=CASES[inside[0]](run.text))
        elif len(parse(inside)) > 1:
            yield from self.expand(inside, lang)
        elif inside[0] == "#":
            yield Run("".join(self.rng.choice(RANDOM.get(c, c)) for c in inside[1:]))
        else:
            name, _, most = inside.partition("*")
            for _ in range(self.rng.randint(1, int(most)) if most else 1):
                if name in sections(lang):
                    yield from self.expand(self.rng.choice(sections(lang)[name]), lang)
                else:
                    yield self.slot(name, lang)

    def slot(self, name: str, lang: str) -> Run:
        """Fill a slot that no section defines. Other names are Faker's methods."""
        people, rng = self.people, self.rng
        home = rng.choice(HOME[lang].split())
        match name:
            case "PERSON":
                return Run(people.full(lang), PERSON)
            case "GIVEN":
                return Run(people.given(people.origin(lang)), PERSON)
            case "FAMILY":
                return Run(people.family(people.origin(lang)), PERSON)
            case "FAKE_ADDRESS" | "FAKE_STREET":
                fake = faker(home if rng.random() < 0.7 else rng.choice(ADDRESS_LOCALES.split()))
                text = fake.address() if name == "FAKE_ADDRESS" else fake.street_address()
                text = re.sub(r" *\n *", rng.choice([", ", ", ", " ", "\n"]), text.strip())
                return Run(text, ADDRESS)
            case "FAKE_COMPANY":
                return Run(faker(home).company(), ORG)
            case "FAKE_CITY":
                return Run(faker(home).city(), LOCATION)
            case "COUNTRY":
                return Run(faker(home).country(), LOCATION)
            case "TOWN":
                return Run(rng.choice(self.words["towns"]), LOCATION)
            case "VILLAGE":
                return Run(rng.choice(self.words["villages"]), LOCATION)
            case "US_TOWN":
                return Run(rng.choice(self.words["us_towns"]), LOCATION)
            case "word":
                return Run(rng.choice(self.words[lang]))
            case "phrase":
                return Run(rng.choice(self.phrases[lang]))
            case "tech" | "message":
                return Run(rng.choice(self.words[name]))
            case "RARE":
                return Run(people.part("family", "rare"))
            case "blend":
                first, second = rng.sample(self.words[rng.choice([lang, "tech"])], 2)
                return Run(first[: rng.randint(3, 6)].title() + second[-rng.randint(3, 6) :].lower())
            case "state_abbr" | "state" | "street_suffix" | "secondary_address" if lang == "en":
                return Run(getattr(faker("en_US"), name)())
        return Run(str(getattr(faker(home), name)()))
