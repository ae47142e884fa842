"""Train the encoder. A second run carries on from the last checkpoint."""

import argparse
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from .corpus import IGNORE, Batch, Sampler
from .network import Encoder

WARMUP = 200
CHECKPOINT = 250
BODY_RATE, NEW_RATE, WORD_RATE = 1.6e-4, 1.5e-3, 4e-4


def loss_of(encoder: Encoder, batch: Batch) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        scores = encoder(batch.ids, batch.shapes)
    # A little smoothing keeps the scores from all being 0 or 1, so that thresholds have a use.
    return functional.cross_entropy(
        scores.float().flatten(0, 1), batch.tags.flatten(), ignore_index=IGNORE, label_smoothing=0.002
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("corpus", nargs="+", type=Path)
    args = parser.parse_args()

    tokenizer = Tokenizer.from_file(str(args.work / "tokenizer.json"))
    encoder = Encoder(tokenizer.get_vocab_size())
    encoder.load_state_dict(torch.load(args.work / "start.pt"))
    body = [*encoder.layers.parameters(), *encoder.norm.parameters(), encoder.positions.weight]
    new = [*encoder.head.parameters(), encoder.shapes.weight]
    dense = torch.optim.AdamW([{"params": body}, {"params": new}], fused=True)
    sparse = torch.optim.SparseAdam([encoder.words.weight])
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer] = {"encoder": encoder, "dense": dense, "sparse": sparse}
    checkpoint, done = args.work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    torch.manual_seed(done)
    batches, total = Sampler(tokenizer, args.corpus).batches(done), 0.0
    for step in range(done + 1, args.steps + 1):
        pace = min(step / WARMUP, 1.0, 1.5 * (1 - (step - 1) / args.steps))
        groups = dense.param_groups + sparse.param_groups
        for group, rate in zip(groups, (BODY_RATE, NEW_RATE, WORD_RATE), strict=True):
            group["lr"] = rate * pace
        loss = loss_of(encoder, next(batches))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(body + new, 1.0)
        dense.step()
        sparse.step()
        encoder.zero_grad()
        total += loss.item()
        if step % CHECKPOINT == 0 or step == args.steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save(state | {"step": step}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            print(f"step {step}: loss {total / (step - done):.4f}", flush=True)
            done, total = step, 0.0


if __name__ == "__main__":
    main()
