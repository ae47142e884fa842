"""Tag a text file with Rampart under Python's onnxruntime, and print the rate.

Only tokenizing and running the model are timed: not loading it, and not turning
its tags into findings. Windows don't overlap, and 128 tokens is about its fastest size.
"""

import argparse
import json
import logging
import os
import time
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the runtime loads

import numpy
import onnxruntime
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from tokenizers import Tokenizer


def four_bits(graph: Path) -> bytes:
    """Quantize a stand-in's weights as Rampart's are."""
    logging.disable(logging.INFO)
    quantizer = MatMulNBitsQuantizer(str(graph), block_size=32, is_symmetric=True)
    quantizer.process()
    return bytes(quantizer.model.model.SerializeToString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True, help="folder with model_q4.onnx, or a stand-in")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--window", type=int, default=128, help="tokens in one run")
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = args.threads
    real = next(args.model.rglob("model_q4.onnx"), None)
    session = onnxruntime.InferenceSession(real or four_bits(next(args.model.rglob("model.onnx"))), options)
    tokenizer = Tokenizer.from_file(str(next(args.model.rglob("tokenizer.json"))))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    first, last = tokenizer.encode("").ids
    data = args.file.read_bytes()

    wall, cpu = time.perf_counter(), time.process_time()
    tokens = tokenizer.encode(data.decode(errors="replace"), add_special_tokens=False).ids
    for start in range(0, len(tokens), args.window):
        ids = numpy.array([[first, *tokens[start : start + args.window], last]])
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        session.run(None, {i.name: inputs[i.name] for i in session.get_inputs()})
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = {"bytes": len(data), "seconds": wall, "cpu_seconds": cpu, "mb_per_second": len(data) / 1e6 / wall}
    print(json.dumps(rate | {"tokens": len(tokens), "model": "Rampart" if real else "a 4-bit stand-in for Rampart"}))


if __name__ == "__main__":
    main()
