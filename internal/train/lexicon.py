"""Distil word vectors and name lists into what the tagger knows of each word.

Writes one line a word, the most useful first: the word in lower case, then its
traits in the order that internal/tagger numbers them.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from spacy.vocab import Vocab
from torch import Tensor, nn

from .corpus.people import listed, unaccented
from .corpus.rows import LOCATION, ORG, PERSON, read

# For each language: the spaCy package whose vectors are read, how many of its words, and
# how many clusters they form. Cluster 0 is for words without a vector.
VECTORS = {
    "en": ("en_core_web_lg", 400_000, 420),
    "de": ("de_core_news_lg", 230_000, 180),
    "fr": ("fr_core_news_md", 110_000, 84),
    "es": ("es_core_news_md", 110_000, 84),
    "pt": ("pt_core_news_md", 110_000, 84),
    "it": ("it_core_news_md", 110_000, 84),
    "nl": ("nl_core_news_md", 110_000, 84),
}
KINDS = ["", PERSON, LOCATION, ORG]


@dataclass(slots=True)
class Word:
    """Frequencies follow Zipf's law: one over the rank, summed over the languages."""

    lower: float = 0
    capital: float = 0
    home: float = 0  # the frequency in the language that gave the cluster
    cluster: int = 0
    kinds: list[float] = field(default_factory=lambda: [0.0] * len(KINDS))
    given: int = 0
    family: int = 0

    def usefulness(self) -> float:
        listing = [0, 1 / 350_000, 1 / 100_000, 1 / 20_000][max(self.given, self.family)]
        return self.lower + self.capital + listing

    def traits(self) -> list[int]:
        frequency = self.lower + self.capital
        if not frequency:
            return [0, 0, 0, 0, 0, 0, self.given, self.family]
        _, person, place, org = (kind / sum(self.kinds) for kind in self.kinds)
        return [
            self.cluster,
            step(8 + 1.4 * math.log((person + 1e-4) / (1 - person + 1e-4)), 15),
            round(7 * math.sqrt(place)),
            round(3 * math.sqrt(org)),
            step(4 + 0.8 * math.log((self.lower + 1e-6) / (self.capital + 1e-6)), 7),
            step(math.log(frequency * 600_000, 3.5), 7),
            self.given,
            self.family,
        ]


def step(value: float, most: int) -> int:
    return max(1, min(most, round(value)))


def add_names(words: dict[str, Word], folder: Path) -> None:
    for source, name, kind, count in listed(folder):
        level = 3 if count > 20_000 else 2 if count > 1000 or source == "popular_by_country" else 1
        if name.isalpha() and max(name) < "\u2000" and name.lower() != name:
            for form in (name.lower(), unaccented(name.lower())):
                setattr(words[form], kind, max(level, getattr(words[form], kind)))


def usage(corpus: Path) -> dict[str, Counter[str]]:
    """Count how real text labels each word where it has a capital."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in read(corpus):
        if not row.source.startswith(("generated", "swapped", "europeana")):
            for run in row.runs:
                if run.label in KINDS:
                    for word in re.findall(r"\w{2,}", run.text):
                        if word[0].isupper():
                            counts[word.lower()][run.label] += 1
    return counts


def clusters(vectors: Tensor, count: int) -> Tensor:
    """Run spherical k-means on the first, most frequent vectors, and assign them all."""
    sample = vectors[:40_000]
    centres = sample[torch.randperm(len(sample) // 2)[:count]]
    for _ in range(10):
        nearest = (sample @ centres.T).argmax(1)
        centres = nn.functional.normalize((centres / 100).index_add_(0, nearest, sample))
    return torch.cat([(part @ centres.T).argmax(1) for part in vectors.split(20_000)])


def classify(inputs: Tensor, counts: list[Counter[str]]) -> Tensor:
    """Learn each kind's share from the words that were counted, and predict it for all.

    The network is too small to memorise, so the tagger can trust the result as
    much on new words as on those it trains on.
    """
    seen = [i for i, count in enumerate(counts) if count]
    targets = torch.tensor([[counts[i][kind] for kind in KINDS] for i in seen]).float()
    targets /= targets.sum(1, keepdim=True) ** 0.8
    known = inputs[seen]
    net = nn.Sequential(nn.Linear(inputs.shape[1], 48), nn.ReLU(), nn.Dropout(0.3))
    net.append(nn.Linear(48, len(KINDS)))
    optimiser = torch.optim.AdamW(net.parameters(), 3e-3, weight_decay=0.1)
    for _ in range(6):
        for batch in torch.randperm(len(seen)).split(128):
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(net(known[batch]), targets[batch]))
            optimiser.step()
    with torch.no_grad():
        return torch.softmax(net.eval()(inputs), 1)


def add_language(words: dict[str, Word], counts: dict[str, Counter[str]], folder: Path, lang: str, first: int) -> None:
    """Add what one language's vectors say. Its clusters are numbered from first."""
    package, size, count = VECTORS[lang]
    vocab = Vocab().from_disk(next(folder.glob(f"{package}/*/vocab")))
    weight = 3 if lang == "en" else 1
    forms: dict[str, list[float]] = defaultdict(lambda: [0, 0])
    usual: dict[str, int] = {}
    capitalised: dict[str, int] = {}
    for rank, (key, row) in zip(range(20, size), vocab.vectors.key2row.items(), strict=False):
        form = vocab.strings[key]
        if form.isalpha() and len(form) < 25 and max(form) < "\u2000":
            forms[form.lower()][not form.islower()] += weight / rank
            usual.setdefault(form.lower(), row)
            if form.istitle():
                capitalised.setdefault(form.lower(), row)
    table = torch.from_numpy(np.array(vocab.vectors.data))
    table = nn.functional.normalize(table - table[list(usual.values())].mean(0))
    cluster = clusters(table[list(usual.values())], count).tolist()
    facts = [
        [*(math.log(f / weight + 2e-6) / 3 + 3.5 for f in forms[w]), words[w].given, words[w].family] for w in usual
    ]
    vectors = table[[capitalised.get(w, row) for w, row in usual.items()]]
    inputs = torch.cat([vectors * 6, torch.tensor(facts)], 1)
    kinds = classify(inputs, [counts.get(w, Counter()) for w in usual]).tolist()
    for i, (text, (lower, capital)) in enumerate(forms.items()):
        word = words[text]
        word.lower += lower
        word.capital += capital
        trust = (capital + lower / 20) * (1 if package.endswith("lg") else 0.4)
        word.kinds = [old + trust * new for old, new in zip(word.kinds, kinds[i], strict=True)]
        if lower + capital > word.home:
            word.home, word.cluster = lower + capital, first + cluster[i]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=Path, required=True, help="folder of name lists")
    parser.add_argument("--vectors", type=Path, required=True, help="folder of spaCy packages")
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    torch.manual_seed(1)
    torch.set_num_threads(1)

    words: dict[str, Word] = defaultdict(Word)
    add_names(words, args.names)
    counts, first = usage(args.corpus), 1
    for lang, (_, _, count) in VECTORS.items():
        add_language(words, counts, args.vectors, lang, first)
        first += count
    with args.out.open("w", encoding="utf-8") as out:
        for text in sorted(words, key=lambda text: (-words[text].usefulness(), text)):
            print(text, *words[text].traits(), file=out)


if __name__ == "__main__":
    main()
