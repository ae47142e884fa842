"""Text without people, from what is installed: source code and programs' messages."""

import gettext
import random
import re
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .rows import Row, Run

# Where real names turn up. Text that matches is left out.
CREDITS = re.compile(
    r"(?i:author|copyright|\(c\)|©|thanks|written|contribut|credit|translat|todo\(|et al)|"
    r"\w@\w|\b(?:by|von|par|por|da|door|and) [A-Z]|\b[A-Z]\. ?[A-Z][a-z]"
)
CATALOGUES = Path("/usr/share/locale")


def code(rng: random.Random, count: int) -> Iterator[Row]:
    """Yield stretches of the Go and Python standard libraries."""
    go = Path(subprocess.check_output(["go", "env", "GOROOT"], text=True).strip(), "src")
    python = Path(sysconfig.get_path("stdlib"))
    files = sorted([*go.rglob("*.go"), *python.glob("*.py"), *python.glob("*/*.py")])
    files = [path for path in files if not re.search("test|vendor|/z|cmd/", str(path))]
    for path in rng.choices(files, k=count):
        lines = path.read_text(encoding="utf-8", errors="ignore").splitlines()
        start = rng.randrange(len(lines) + 1)
        text = "\n".join(lines[start : start + 16])
        if 0 < len(text) < 2000 and not CREDITS.search(text):
            yield Row("code", "en", [Run(text)])


def messages(lang: str) -> list[str]:
    """Return the messages of installed programs, as their translation catalogues have them."""
    found: set[str] = set()
    folder = CATALOGUES / ("de" if lang == "en" else lang) / "LC_MESSAGES"
    for path in sorted(folder.glob("*.mo")):
        if not path.name.startswith(("iso", "xkeyboard")):
            with path.open("rb") as file, suppress(UnicodeDecodeError):
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
                found.update(m for m in (catalogue if lang == "en" else catalogue.values()) if m)
    texts = (" ".join(m.split()) for m in found if isinstance(m, str))
    return sorted(m for m in texts if 12 < len(m) < 160 and m.isprintable() and not CREDITS.search(m))
