"""Build the encoder's tokenizer and first weights from two pretrained models.

The layers and the English vocabulary are from E5-small, an uncased MiniLM. The
commonest word pieces of the other languages are added, with the vectors of a
multilingual MiniLM carried over by a linear map fitted on the words both know.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from .corpus import read
from .network import LAYERS, POSITIONS, WIDTH, Encoder

ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
FOREIGN_PIECES = 9000
WORDS = "embeddings.word_embeddings.weight"
PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def pretrained(name: str) -> tuple[Tokenizer, dict[str, Tensor]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, load_file(hf_hub_download(name, "model.safetensors"))


def foreign_pieces(english: Tokenizer, other: Tokenizer, corpus: list[Path]) -> dict[str, int]:
    """Return the new word pieces, each with its id in the multilingual vocabulary."""
    counts: Counter[int] = Counter()
    for row in read(corpus):
        if row["lang"] in LANGUAGES:
            counts.update(set(other.encode(row["text"]).ids))
    pieces: dict[str, int] = {}
    for token, _ in counts.most_common():
        spelling = other.id_to_token(token)
        letters = english.normalizer.normalize_str(spelling.lstrip("▁"))
        piece = letters if spelling.startswith("▁") else "##" + letters
        # A short piece saves little, and would change how rare English words are cut.
        if len(letters) > 2 and letters.isalpha() and english.token_to_id(piece) is None:
            pieces.setdefault(piece, token)
        if len(pieces) == FOREIGN_PIECES:
            break
    return pieces


def carry_over(vectors: Tensor, source: Tensor, target: Tensor) -> Tensor:
    """Map vectors as the rows of source map to those of target, keeping the target's spread."""
    origin, centre = source.mean(0), target.mean(0)
    mapped: Tensor = (vectors - origin) @ torch.linalg.lstsq(source - origin, target - centre).solution
    scale = (target - centre).norm(dim=1).mean() / mapped.norm(dim=1).mean()
    return centre + mapped * float(scale)


def copy_layers(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Rename BERT's weights to ours."""
    segment = weights["embeddings.token_type_embeddings.weight"][0]
    state = {"positions.weight": weights["embeddings.position_embeddings.weight"][:POSITIONS] + segment}
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for i in range(LAYERS):
            layer = f"encoder.layer.{i}"
            qkv = [weights[f"{layer}.attention.self.{n}.{kind}"] for n in ("query", "key", "value")]
            state[f"layers.{i}.qkv.{kind}"] = torch.cat(qkv)
            for ours, theirs in PARTS.items():
                state[f"layers.{i}.{ours}.{kind}"] = weights[f"{layer}.{theirs}.{kind}"]
    return state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("corpus", nargs="+", type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)

    english, weights = pretrained(ENGLISH)
    other, other_weights = pretrained(MULTILINGUAL)
    vocabulary = sorted(english.get_vocab().items(), key=lambda item: item[1])
    kept = {piece: i for piece, i in vocabulary if not piece.startswith("[unused")}
    shared = [
        (i, j)
        for piece, i in kept.items()
        if (j := other.token_to_id("▁" + piece) or other.token_to_id("▁" + piece.title()))
    ]
    added = foreign_pieces(english, other, args.corpus)
    vectors = carry_over(
        other_weights[WORDS][list(added.values())],
        other_weights[WORDS][[j for _, j in shared]],
        weights[WORDS][[i for i, _ in shared]],
    )

    encoder = Encoder(len(kept) + len(added))
    torch.nn.init.normal_(encoder.shapes.weight, std=0.1 * WIDTH**-0.5)
    words = torch.cat([weights[WORDS][list(kept.values())], vectors])
    encoder.load_state_dict(copy_layers(weights) | {"words.weight": words}, strict=False)

    ids = {piece: i for i, piece in enumerate([*kept, *added])}
    spec = json.loads(english.to_str())
    spec["model"]["vocab"] = ids
    spec["added_tokens"] = []
    for name, special in spec["post_processor"]["special_tokens"].items():
        special["ids"] = [ids[name]]
    args.work.mkdir(parents=True, exist_ok=True)
    Tokenizer.from_str(json.dumps(spec)).save(str(args.work / "tokenizer.json"), pretty=False)
    torch.save(encoder.state_dict(), args.work / "start.pt")


if __name__ == "__main__":
    main()
