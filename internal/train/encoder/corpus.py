"""Draw varied batches of training examples from labelled rows."""

import json
import random
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from .network import KINDS, POSITIONS, TAGS
from .variety import Passage, Row, Variety

BATCH_TOKENS = 900
POOL = 2000
IGNORE = -100
UNKNOWN = "UNKNOWN"  # the corpus's label for words that nobody is sure of
# How often an epoch holds each row, by the start of its source's name. The first match counts.
COPIES = {
    "btc": 3.0,
    "wnut17": 3.5,
    "germeval": 1.5,
    "masc": 1.3,
    "silver": 1.2,
    "swapped": 0.5,
    "generated/log": 0.25,
    "generated": 0.55,
    "code": 0.3,
    "messages": 0.3,
    "": 1.0,
}
BREAK = re.compile(r"\n+|(?<=[a-z]{4}[.?!]) ")

Example = list[tuple[int, int, int]]  # id, shape and tag of each token


class Batch(NamedTuple):
    ids: Tensor
    shapes: Tensor
    tags: Tensor


def read(paths: list[Path]) -> Iterator[Row]:
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def shape(gap: str, token: str) -> int:
    """Tell letter case and the space before a token, as shape in locate/onnx does."""
    letters = [c.isupper() for c in token if c.isupper() or c.islower()]
    case = 0 if not letters else 1 if not letters[0] else 3 if all(letters) and len(letters) > 1 else 2
    return case + 4 * (2 if "\n" in gap else 1 if gap else 0)


def passages(row: Row) -> Iterator[Passage]:
    """Cut a row at line and sentence ends into passages of varied length."""
    raw, at = row["text"].encode(), 0
    parts: Passage = []
    for span in sorted(row["spans"], key=lambda span: span["start"]):
        if span["label"] in (*KINDS, UNKNOWN):
            parts.append((raw[at : span["start"]].decode(), ""))
            parts.append((raw[span["start"] : span["end"]].decode(), span["label"]))
            at = span["end"]
    parts.append((raw[at:].decode(), ""))
    passage: Passage = []
    room = random.randint(80, 420)
    for text, kind in parts:
        while not kind and (cut := BREAK.search(text, max(room, 0))):
            yield [*passage, (text[: cut.start()], "")]
            passage, text, room = [], text[cut.end() :], random.randint(20, 420)
        passage.append((text, kind))
        room -= len(text)
    yield passage


def encode(tokenizer: Tokenizer, passage: Passage) -> Example:
    text = "".join(part for part, _ in passage)
    owners = [i for i, (part, _) in enumerate(passage) for _ in part]
    encoding = tokenizer.encode(text)
    example, done, last = [(encoding.ids[0], 0, IGNORE)], 0, -1
    for token, (start, end) in list(zip(encoding.ids, encoding.offsets, strict=True))[1:-1][: POSITIONS - 2]:
        owner = owners[start]
        kind = passage[owner][1]
        place = "I-" if owner == last else "B-"
        tag = IGNORE if kind == UNKNOWN else TAGS.index(place + kind) if kind else 0
        gap = text[done:start] if done else "\n"
        example.append((token, shape(gap, text[start:end]), tag))
        done, last = end, owner
    return [*example, (encoding.ids[-1], 0, IGNORE)]


def collate(examples: list[Example]) -> Batch:
    # Few distinct sizes keep the matrix library's cache of kernels small.
    width = -(-max(map(len, examples)) // 4) * 4
    padded = [example + [(0, 0, IGNORE)] * (width - len(example)) for example in examples]
    return Batch(*torch.tensor(padded).unbind(-1))


class Sampler:
    """An endless, seeded supply of batches."""

    def __init__(self, tokenizer: Tokenizer, paths: list[Path]) -> None:
        self.tokenizer = tokenizer
        self.rows = list(read(paths))
        self.variety = Variety(self.rows)

    def epoch(self) -> Iterator[Passage]:
        drawn = []
        for row in self.rows:
            copies = next(n for start, n in COPIES.items() if row["source"].startswith(start))
            for _ in range(int(copies + random.random())):
                for passage in passages(row):
                    # Most running text is about nobody, and teaches little.
                    dull = copies >= 1 and not any(kind in ("PERSON", "ADDRESS") for _, kind in passage)
                    if not dull or random.random() < 0.55:
                        drawn.append((passage, row))
        random.shuffle(drawn)
        varied = (self.variety.vary(passage, row) for passage, row in drawn)
        for first, second in zip(varied, varied, strict=False):
            # In use, a short line is read together with its neighbours.
            if sum(len(text) for text, _ in first + second) < 350 and random.random() < 0.4:
                yield [*first, ("\n", ""), *second]
            else:
                yield from (first, second)

    def batches(self, seed: int) -> Iterator[Batch]:
        random.seed(seed)
        examples = (encode(self.tokenizer, passage) for _ in count() for passage in self.epoch())
        while True:
            groups: list[list[Example]] = [[]]
            for example in sorted(islice(examples, POOL), key=len):
                if len(groups[-1]) * len(example) >= BATCH_TOKENS:
                    groups.append([])
                groups[-1].append(example)
            random.shuffle(groups)
            yield from map(collate, groups)
