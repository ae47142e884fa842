"""Change passages at random, so that the encoder can't learn that every odd word is a person."""

import random
import re
import string
from collections import defaultdict
from typing import Any

Row = dict[str, Any]
# A passage is its text in order, cut into parts that each have a label or "".
Part = tuple[str, str]
Passage = list[Part]

SWAPPED = ("PERSON", "ORG", "LOCATION")
STRUCTURED = tuple(f"generated/{name}" for name in ("payload", "log", "cell", "table"))
PLAIN_WORD = re.compile(r"\b[a-z]{4,}\b")
VALUE = re.compile(r"""(?<=[>"'=,])\w+(?: \w+)?(?=[<"',&])""")


def gibberish() -> str:
    """Return what passes for a key, an id or a test value: never spelt like a name."""
    words = []
    for _ in range(random.choice((1, 1, 2, 3))):
        word = random.choices(string.ascii_letters * 2 + string.digits, k=random.randint(2, 9))
        word[random.randrange(1, len(word))] = random.choice(string.ascii_uppercase)
        words.append("".join(word))
    return " ".join(words)


def typo(word: str) -> str:
    i = random.randrange(1, len(word) - 1)
    middle = random.choice(("", word[i] * random.randint(2, 4), random.choice("aeiou")))
    return word[:i] + middle + word[i + 1 :]


class Variety:
    """Holds the corpus's people, organisations and places, to put one in place of another."""

    def __init__(self, rows: list[Row]) -> None:
        seen: dict[tuple[str, str, bool], set[str]] = defaultdict(set)
        for row in rows:
            for span in row["spans"]:
                if span["label"] != "PERSON" or not row["source"].startswith("generated"):
                    text = row["text"].encode()[span["start"] : span["end"]].decode()
                    seen[row["lang"], span["label"], " " in text].add(text)
        self.mentions = {key: sorted(texts) for key, texts in seen.items() if key[1] in SWAPPED}

    def swap(self, part: Part, lang: str) -> Part:
        text, label = part
        if label == "ORG" and random.random() < 0.2:
            return "".join(random.choices(string.ascii_uppercase, k=random.randint(2, 5))), label
        return random.choice(self.mentions.get((lang, label, " " in text), [text])), label

    def disguise(self, part: Part, source: str) -> Passage:
        text, label = part
        roll = random.random()
        if source.startswith(STRUCTURED) and roll < 0.2:
            if not label:
                return [(VALUE.sub(lambda _: gibberish(), text), "")]
            return [(gibberish(), "") if roll < 0.08 else part]
        if label in SWAPPED and source.endswith(("btc", "wnut17")) and roll < 0.08:
            return [("#", ""), (text.replace(" ", ""), label)]
        if label in ("PERSON", "ADDRESS") and roll > 0.97:
            return [(f"<{label}_{random.randint(1, 30)}>", "")]
        if not label and roll > 0.88:
            return [(PLAIN_WORD.sub(lambda word: typo(word[0]) if random.random() < 0.12 else word[0], text), "")]
        return [part]

    def vary(self, passage: Passage, row: Row) -> Passage:
        if random.random() < 0.25:
            passage = [self.swap(part, row["lang"]) for part in passage]
        passage = [new for part in passage for new in self.disguise(part, row["source"])]
        # Sometimes all is in small letters, and sometimes only the names are.
        roll = random.random()
        return [(text.lower() if roll < (0.13 if label else 0.1) else text, label) for text, label in passage]
