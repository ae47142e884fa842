"""The encoder: BERT's layers, with one more input that tells each token's shape."""

import torch
from torch import Tensor, nn
from torch.nn import functional

KINDS = ["PERSON", "ADDRESS", "ORG", "LOCATION"]
TAGS = ["O", *(f"{place}-{kind}" for kind in KINDS for place in "BI")]
WIDTH = 384
HEADS = 12
LAYERS = 5
POSITIONS = 192
SHAPES = 12
EPSILON = 1e-12


class Layer(nn.Module):
    """Self-attention and a feed-forward block, each followed by a residual norm."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.up = nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(4 * WIDTH, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        weights = (q @ k.mT * (WIDTH // HEADS) ** -0.5 + padding.to(q.dtype)).softmax(-1)
        x = self.mix_norm(x + self.mix((weights @ v).transpose(1, 2).flatten(2)))
        out: Tensor = self.down_norm(x + self.down(functional.gelu(self.up(x))))
        return out


class Encoder(nn.Module):
    """Maps token ids and shapes, padded with id 0, to a score for each of TAGS."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, WIDTH, sparse=True)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, len(TAGS))

    def forward(self, ids: Tensor, shapes: Tensor) -> Tensor:
        x = self.norm(self.words(ids) + self.shapes(shapes) + self.positions.weight[: ids.shape[1]])
        x = functional.dropout(x, 0.1, self.training)
        padding = torch.where(ids == 0, -1e4, 0.0)[:, None, None, :]
        for layer in self.layers:
            x = layer(x, padding)
        out: Tensor = self.head(x)
        return out
