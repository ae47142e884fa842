"""Make a multilingual teacher: tune a pretrained encoder on labelled rows.

No public teacher that we can use reads all seven languages. This one learns
people, organisations and places from four of them and carries that to the rest.
"""

import argparse
import gzip
import json
import random
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from .label import BATCH, LABELS, pieces

TAGS = ["O", *(f"{place}-{kind}" for kind in LABELS for place in "BI")]
KINDS = {label: kind for kind, label in LABELS.items()}
IGNORE = -100
MAX_TOKENS = 96

Example = tuple[list[int], list[int]]


def examples(tokenizer: Any, row: dict[str, Any]) -> list[Example]:
    """Return ids and tags for each piece of the row; only a word's first token has a tag."""
    raw = row["text"].encode()
    tags = [0] * len(row["text"])
    for span in row["spans"]:
        if span["label"] in KINDS:
            start, end = (len(raw[: span[edge]].decode()) for edge in ("start", "end"))
            begin = TAGS.index("B-" + KINDS[span["label"]])
            tags[start:end] = [begin] + [begin + 1] * (end - start - 1)
    made = []
    for at, piece in pieces(row["text"]):
        encoding = tokenizer(piece, truncation=True, max_length=MAX_TOKENS).encodings[0]
        words = encoding.word_ids
        labels = [
            IGNORE if word is None or word == words[i - 1] else tags[at + encoding.offsets[i][0]]
            for i, word in enumerate(words)
        ]
        made.append((encoding.ids, labels))
    return made


def sample(tokenizer: Any, path: Path, count: int) -> list[Example]:
    """Return count examples of the file, nearly all of them with a finding."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        made = [example for line in lines for example in examples(tokenizer, json.loads(line))]
    made = [example for example in made if max(example[1]) > 0 or random.random() < 0.25]
    return random.sample(made, min(count, len(made)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="distilbert/distilbert-base-multilingual-cased")
    parser.add_argument("--labelled", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("samples", nargs="+", metavar="NAME=EXAMPLES")
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    tokenizer = AutoTokenizer.from_pretrained(args.base)
    data = []
    for name, count in (item.split("=") for item in args.samples):
        data += sample(tokenizer, args.labelled / f"{name}.train.jsonl.gz", int(count))
    data.sort(key=lambda example: len(example[0]) // 8 + random.random())
    batches = [data[i : i + BATCH] for i in range(0, len(data), BATCH)]
    random.shuffle(batches)

    model = AutoModelForTokenClassification.from_pretrained(
        args.base, id2label=dict(enumerate(TAGS)), dropout=0.0, attention_dropout=0.0
    )
    # Fixed word vectors keep the languages that have no labels in line with the others.
    model.base_model.embeddings.requires_grad_(False)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], 6e-5, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, 30, len(batches))
    for step, batch in enumerate(batches):
        inputs = tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, pad_to_multiple_of=8, return_tensors="pt")
        width = inputs["input_ids"].shape[1]
        labels = torch.tensor([tags + [IGNORE] * (width - len(tags)) for _, tags in batch])
        with torch.autocast("cpu", torch.bfloat16):
            loss = model(**inputs, labels=labels).loss
        loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)
    model.save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)


if __name__ == "__main__":
    main()
