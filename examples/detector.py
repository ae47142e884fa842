"""An exec lane for piighost: finds licence plates, and the names after a title.

Put your own model in `find`. Try it with:

    echo 'Dr. Quill drives AB-123-CD' | piighost redact --config examples/detector.toml
"""

import json
import re
import sys
from collections.abc import Iterator

PATTERNS = {
    "plate": re.compile(r"\b([A-Z]{2}-\d{3}-[A-Z]{2})\b"),
    "person": re.compile(r"\b(?:Dr|Mr|Mrs|Ms)\.? ([A-Z]\w+)"),
}


def find(text: str, labels: list[str]) -> Iterator[dict[str, object]]:
    """Yields entities. Offsets count code points, as Python's strings do."""
    for label, pattern in PATTERNS.items():
        if label in labels:
            for match in pattern.finditer(text):
                start, end = match.span(1)
                yield {"label": label, "start": start, "end": end, "score": 0.9}


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        entities = list(find(request["text"], request["labels"]))
        print(json.dumps({"entities": entities}), flush=True)


if __name__ == "__main__":
    main()
