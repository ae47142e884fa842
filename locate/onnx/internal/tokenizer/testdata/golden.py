"""Write the fixtures: small tokenizers, and what Hugging Face's library makes of hard text.

Each tokenizer is a public one with its vocabulary cut down to the pieces that
the texts could use, some with other settings in place of its own.
"""

import gzip
import json
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TEXTS = [
    "",
    " \n ",
    "Ada Lovelace called, didn't she? I'll ask O'Brien-McDonald's (Jr.) at 10:45.",
    "  two  spaces,\ttab,\r\nCRLF\n\n\nand a trailing space ",
    "José Ñáñez, Jose\u0301 N\u0303u\u0301n\u0303ez, Nguyễn Thị Ánh, Søren Łukasz Đorđe",
    "İstanbul'da IŞIK ve ıslak; Straße, GROẞ; ΟΔΥΣΣΕΥΣ Σίσυφος",
    "A\u200bda Love\u00adlace\ufeff no\u00a0break thin\u2009space\u3000wide\u2028line\u0085next",
    "control\x01\x1b[31mred\x7f\ufffd private\ue000use",
    "ﬁnance Ｊｏｈｎ　Ｓｍｉｔｈ ①½ x² ™ ㍿ … ﾊﾟｿｺﾝ",
    "王小明住在北京。田中さんはがっこうへ、김민준 씨 \u1112\u1161\u11ab 𠮷野",
    "محمد بن عبد الله، שָׁלוֹם דוד, राहुल गांधी, สมชาย ใจดี, Фёдор Достоевский",
    "hi 👩\u200d👩\u200d👧 Ann🎉Lee 🇩🇪 ❤\ufe0f 𝓐𝓭𝓪",
    "e\u0323\u0301 e\u0301\u0323 \u0301lone mark",
    "user_name=\"ada\"; $5+3=8 <b>€20</b> “quoted” — a/b\\c ¿qué? ``so''",
    "x" * 101 + " unaffable " + "ab" * 40,
]

NFKD = [{"type": "NFKD"}, {"type": "StripAccents"}, {"type": "Lowercase"}]
TIDY = [
    {"type": "Strip", "strip_left": True, "strip_right": True},
    {"type": "NFKC"},
    {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "},
]
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
BYTES = {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": False}

VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "wordpiece-uncased": ("sentence-transformers/all-MiniLM-L6-v2", {}),
    "wordpiece-cased": ("distilbert/distilbert-base-multilingual-cased", {}),
    "bpe": ("FacebookAI/roberta-base", {}),
    "bpe-added": (
        "FacebookAI/roberta-base",
        {"normalizer": {"type": "NFC"}, "pre_tokenizer": BYTES, "post_processor": BYTES},
    ),
    "unigram": ("FacebookAI/xlm-roberta-base", {}),
    "unigram-bytes": (
        "FacebookAI/xlm-roberta-base",
        {"normalizer": {"type": "Sequence", "normalizers": TIDY}, "pre_tokenizer": METASPACE},
    ),
    "unigram-folded": (
        "FacebookAI/xlm-roberta-base",
        {"normalizer": {"type": "Sequence", "normalizers": NFKD}, "pre_tokenizer": METASPACE},
    ),
}


def prune(spec: dict[str, Any]) -> None:
    """Keep the special tokens and the pieces that stand somewhere in the texts."""
    full = Tokenizer.from_str(json.dumps(spec))
    texts = [full.normalizer.normalize_str(text) if full.normalizer else text for text in TEXTS]
    words = " ".join(word for text in texts for word, _ in full.pre_tokenizer.pre_tokenize_str(text))
    special = {token["content"] for token in spec["added_tokens"]}
    model = spec["model"]
    kept = [
        piece
        for piece, _ in sorted(full.get_vocab().items(), key=lambda item: item[1])
        if piece in special or piece.removeprefix("##") in words
    ]
    if isinstance(model["vocab"], list):
        scores = dict(model["vocab"])
        model["vocab"] = [[piece, scores[piece]] for piece in kept]
    else:
        model["vocab"] = {piece: i for i, piece in enumerate(kept)}
    if "merges" in model:
        model["merges"] = [m for m in model["merges"] if {m.replace(" ", ""), *m.split()} <= set(kept)]
    spec.update(added_tokens=[], padding=None, truncation=None)


def main() -> None:
    for name, (source, settings) in VARIANTS.items():
        spec = json.loads(Path(hf_hub_download(source, "tokenizer.json")).read_bytes()) | settings
        prune(spec)
        if name.endswith("-bytes"):
            spec["model"]["vocab"] += [[f"<0x{byte:02X}>", 0.0] for byte in range(256)]
            spec["model"]["byte_fallback"] = True
        tokenizer = Tokenizer.from_str(json.dumps(spec))
        if name.endswith("-added"):
            tokenizer.add_tokens(["  ", "Lovelace", "Love"])
            spec = json.loads(tokenizer.to_str())
        cases = [
            {"text": text, "ids": encoding.ids, "offsets": encoding.offsets}
            for text, encoding in zip(TEXTS, tokenizer.encode_batch(TEXTS), strict=True)
        ]
        fixture = json.dumps({"tokenizer": spec, "cases": cases}).encode()
        Path(__file__).with_name(f"{name}.json.gz").write_bytes(gzip.compress(fixture, mtime=0))


if __name__ == "__main__":
    main()
