"""Tag a text file with Rampart under Python's onnxruntime, and print the rate.

Only tokenizing and running the model are timed: not loading it, and not turning
its tags into findings. Windows don't overlap, and 128 tokens is about its fastest size.
"""

import argparse
import json
import os
import time
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the runtime loads

import numpy
import onnxruntime
from tokenizers import Tokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True, help="folder with model_q4.onnx and tokenizer.json")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--window", type=int, default=128, help="tokens in one run")
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = args.threads
    session = onnxruntime.InferenceSession(next(args.model.rglob("model_q4.onnx")), options)
    tokenizer = Tokenizer.from_file(str(args.model / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    first, last = tokenizer.encode("").ids
    data = args.file.read_bytes()

    wall, cpu = time.perf_counter(), time.process_time()
    tokens = tokenizer.encode(data.decode(errors="replace"), add_special_tokens=False).ids
    tagged = 0
    for start in range(0, len(tokens), args.window):
        ids = numpy.array([[first, *tokens[start : start + args.window], last]])
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        logits = session.run(None, {i.name: inputs[i.name] for i in session.get_inputs()})[0]
        tagged += int(numpy.count_nonzero(logits.argmax(-1)))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = {"bytes": len(data), "seconds": wall, "cpu_seconds": cpu, "mb_per_second": len(data) / 1e6 / wall}
    print(json.dumps(rate | {"tokens": len(tokens), "tagged": tagged}))


if __name__ == "__main__":
    main()
