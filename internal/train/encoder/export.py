"""Write a trained encoder as an int8 ONNX model, with its tokenizer and config.

The graph is built by hand, for two things that a converter doesn't give. Every
activation has a fixed scale, measured here, so a text's result doesn't depend
on what else is in its batch. And weights have seven bits, so that processors
without VNNI, whose 8-bit products saturate, give the same result.
"""

import argparse
import json
import shutil
from itertools import islice
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from .corpus import Batch, Sampler
from .network import EPSILON, HEADS, POSITIONS, TAGS, Encoder

CONTRIB = "com.microsoft"
CALIBRATION_BATCHES = 24
THRESHOLDS = {"PERSON": 0.3, "ADDRESS": 0.4}


def measure(encoder: Encoder, batches: list[Batch]) -> dict[nn.Module, tuple[float, float]]:
    """Return the range of each linear layer's input, as the mean of the batches' ranges."""
    seen: dict[nn.Module, list[Tensor]] = {}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen.setdefault(module, []).append(torch.stack(inputs[0].aminmax()))

    for module in encoder.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(record)
    for batch in batches:
        encoder(batch.ids, batch.shapes)
    return {module: tuple(torch.stack(ranges).mean(0).tolist()) for module, ranges in seen.items()}


def quantize(weight: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Return int8 rows and the scale of each."""
    scales = weight.abs().amax(1) / largest
    return (weight / scales[:, None]).round().to(torch.int8), scales


class Graph:
    """An ONNX graph in the making. Methods take and return the names of values."""

    def __init__(self, ranges: dict[nn.Module, tuple[float, float]]) -> None:
        self.ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def constant(self, value: Tensor) -> str:
        self.constants.append(numpy_helper.from_array(value.detach().numpy(), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, layer: nn.Linear, x: str) -> str:
        """Multiply in int8. The bias is left for the next operator to add."""
        low, high = self.ranges[layer]
        scale = torch.tensor((high - low) / 255)
        zero = (-low / scale).round().to(torch.uint8)
        weight, scales = quantize(layer.weight, 64)
        x = self.op("QuantizeLinear", x, scale, zero)
        return self.op("MatMulIntegerToFloat", x, weight.T, scale, scales, zero, domain=CONTRIB)

    def norm(self, layer: nn.LayerNorm, x: str, skip: str, *bias: Tensor) -> str:
        inputs = (x, skip, layer.weight, layer.bias, *bias)
        return self.op("SkipLayerNormalization", *inputs, domain=CONTRIB, epsilon=EPSILON)

    def embed(self, encoder: Encoder) -> str:
        words, scales = quantize(encoder.words.weight, 127)
        x = self.op("Cast", self.op("Gather", words, "input_ids"), to=TensorProto.FLOAT)
        x = self.op("Mul", x, self.op("Gather", scales[:, None], "input_ids"))
        length = self.op("Shape", "input_ids", start=1)
        x = self.op("Add", x, self.op("Slice", encoder.positions.weight, torch.tensor([0]), length))
        return self.norm(encoder.norm, x, self.op("Gather", encoder.shapes.weight, "shape_ids"))

    def encode(self, encoder: Encoder) -> str:
        x = self.embed(encoder)
        layer: Any
        for layer in encoder.layers:
            qkv = self.op("Add", self.linear(layer.qkv, x), layer.qkv.bias)
            parts = [f"{qkv}{part}" for part in "qkv"]
            self.nodes.append(helper.make_node("Split", [qkv], parts, axis=2))
            y = self.op("MultiHeadAttention", *parts, domain=CONTRIB, num_heads=HEADS)
            x = self.norm(layer.mix_norm, self.linear(layer.mix, y), x, layer.mix.bias)
            y = self.op("BiasGelu", self.linear(layer.up, x), layer.up.bias, domain=CONTRIB)
            x = self.norm(layer.down_norm, self.linear(layer.down, y), x, layer.down.bias)
        return self.op("Add", self.op("MatMul", x, encoder.head.weight.T), encoder.head.bias)

    def model(self, encoder: Encoder) -> onnx.ModelProto:
        """Return the whole model. It takes no mask: a batch holds texts of one length."""
        self.nodes.append(helper.make_node("Identity", [self.encode(encoder)], ["logits"]))
        size = ["batch", "tokens"]
        inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, size) for n in ("input_ids", "shape_ids")]
        logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, [*size, len(TAGS)])
        graph = helper.make_graph(self.nodes, "encoder", inputs, [logits], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("corpus", nargs="+", type=Path)
    args = parser.parse_args()
    torch.set_grad_enabled(False)

    tokenizer = Tokenizer.from_file(str(args.work / "tokenizer.json"))
    encoder = Encoder(tokenizer.get_vocab_size()).eval()
    encoder.load_state_dict(torch.load(args.work / "checkpoint.pt")["encoder"])
    batches = list(islice(Sampler(tokenizer, args.corpus).batches(0), CALIBRATION_BATCHES))

    args.out.mkdir(parents=True, exist_ok=True)
    onnx.save(Graph(measure(encoder, batches)).model(encoder), args.out / "model.onnx")
    shutil.copy(args.work / "tokenizer.json", args.out)
    config = {"id2label": dict(enumerate(TAGS)), "max_position_embeddings": POSITIONS, "thresholds": THRESHOLDS}
    (args.out / "config.json").write_text(json.dumps(config, indent=2) + "\n")


if __name__ == "__main__":
    main()
