"""Label plain text with a token-classification model.

Reads gzipped JSON Lines of {"text"} and appends model-labelled rows to a file
of the same stem in the output folder. A second run carries on where the first
one stopped.
"""

import argparse
import gzip
import json
import random
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

LABELS = {"PER": "PERSON", "ORG": "ORG", "LOC": "LOCATION"}
PIECE_CHARS = 600
ROWS_PER_WRITE = 64
BATCH = 8

Span = dict[str, Any]


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Cut text at line ends, else sentence ends, else spaces; yield offsets and pieces."""
    start = 0
    while start < len(text):
        end = start + PIECE_CHARS
        if end < len(text):
            cuts = (text.rfind(s, start + PIECE_CHARS // 2, end) for s in (".\n", "\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, text[start:end]
        start = end


class Teacher:
    """A model with BIO labels that marks people, organisations and places."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForTokenClassification.from_pretrained(name, dtype=torch.bfloat16)

    def label(self, texts: list[str]) -> list[list[Span]]:
        """Return each text's spans, with byte offsets and the mean confidence as score."""
        work = [(row, at, piece) for row, text in enumerate(texts) for at, piece in pieces(text)]
        work.sort(key=lambda item: len(self.tokenizer.tokenize(item[2])))
        found: list[list[Span]] = [[] for _ in texts]
        for first in range(0, len(work), BATCH):
            batch = work[first : first + BATCH]
            inputs = self.tokenizer(
                [piece for _, _, piece in batch],
                padding=True,
                pad_to_multiple_of=16,
                truncation=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                scores, tags = self.model(**inputs).logits.float().softmax(-1).max(-1)
            for i, (row, at, piece) in enumerate(batch):
                for span in self.spans(piece, inputs[i], tags[i].tolist(), scores[i].tolist()):
                    for edge in ("start", "end"):
                        span[edge] = len(texts[row][: at + span[edge]].encode())
                    found[row].append(span)
        return [sorted(spans, key=lambda span: span["start"]) for spans in found]

    def spans(self, text: str, encoding: Any, tags: list[int], scores: list[float]) -> list[Span]:
        """Join words into spans. A word takes the tag of its first token."""
        spans: list[Span] = []
        last, offsets = None, encoding.offsets
        for word, group in groupby(range(len(tags)), encoding.word_ids.__getitem__):
            tokens = list(group)
            place, _, kind = self.model.config.id2label[tags[tokens[0]]].partition("-")
            label = LABELS.get(kind) if word is not None else None
            start, end = offsets[tokens[0]][0], offsets[tokens[-1]][1]
            if label:
                if place == "B" or label != last or "\n" in text[spans[-1]["end"] : start]:
                    spans.append({"start": start, "label": label, "score": []})
                spans[-1]["end"] = end
                spans[-1]["score"].append(scores[tokens[0]])
            last = label
        for span in spans:
            span["score"] = round(sum(span["score"]) / len(span["score"]), 2)
        return spans


def label_file(teacher: Teacher, source: Path, megabytes: float, folder: Path) -> None:
    """Label a seeded sample of source's rows."""
    stem = source.name.removesuffix(".jsonl.gz")
    with gzip.open(source, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    random.Random(0).shuffle(texts)
    del texts[round(len(texts) * megabytes * 1e6 / sum(map(len, texts))) :]
    with (folder / f"{stem}.jsonl").open("a+", encoding="utf-8") as out:
        out.seek(0)
        for first in range(sum(1 for _ in out), len(texts), ROWS_PER_WRITE):
            rows = texts[first : first + ROWS_PER_WRITE]
            for i, (text, spans) in enumerate(zip(rows, teacher.label(rows), strict=True), first):
                row = {"id": f"{stem}-{i}", "lang": stem[-2:], "text": text, "spans": spans}
                out.write(json.dumps(row, ensure_ascii=False) + "\n")
            out.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--texts", type=Path, required=True, help="folder of NAME.jsonl.gz")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("samples", nargs="+", metavar="NAME=MEGABYTES")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    teacher = Teacher(args.model)
    for sample in args.samples:
        name, megabytes = sample.split("=")
        label_file(teacher, args.texts / f"{name}.jsonl.gz", float(megabytes), args.out)
        print("labelled", name, flush=True)


if __name__ == "__main__":
    main()
