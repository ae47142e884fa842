"""Run Presidio's default analyzer over a text file, and print the rate.

Loading the analyzer is not timed. The text goes in as pieces of whole lines,
about 4,000 characters each, since Presidio slows down on long ones.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import tldextract
from presidio_analyzer import AnalyzerEngine

PIECE = 4000


def pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    data = parser.parse_args().file.read_bytes()
    # The e-mail recognizer would otherwise download the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    analyzer = AnalyzerEngine()
    analyzer.analyze("Ada Lovelace, ada@example.com", language="en")

    wall, cpu = time.perf_counter(), time.process_time()
    found = sum(len(analyzer.analyze(piece, language="en")) for piece in pieces(data.decode(errors="replace")))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = {"bytes": len(data), "seconds": wall, "cpu_seconds": cpu, "mb_per_second": len(data) / 1e6 / wall}
    print(json.dumps(rate | {"found": found}))


if __name__ == "__main__":
    main()
