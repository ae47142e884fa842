"""Invents people's names, from Faker's locales and from the name lists."""

import csv
import gzip
import random
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from faker import Faker

HOME = {
    "en": "en_US en_US en_US en_GB en_GB en_IE en_IN en_NZ en_AU en_CA",
    "de": "de_DE de_DE de_AT de_CH",
    "fr": "fr_FR fr_FR fr_CA fr_CH",
    "es": "es_ES es_ES es_MX es_AR es_CO es_CL",
    "pt": "pt_BR pt_BR pt_PT",
    "it": "it_IT",
    "nl": "nl_NL nl_NL nl_BE",
}
ABROAD = (
    "en_US en_IN en_KE en_NG en_PK en_TH de_DE fr_FR fr_DZ es_ES es_MX pt_BR it_IT nl_NL sv_SE "
    "da_DK no_NO fi_FI pl_PL cs_CZ sk_SK hu_HU ro_RO hr_HR sl_SI tr_TR tr_TR et_EE lt_LT lv_LV "
    "is_IS ga_IE id_ID vi_VN sw yo_NG ig_NG ha_NG zu_ZA tw_GH az_AZ zh_CN ja_JP ru_RU uk_UA el_GR"
)
PARTICLES = (
    "van |van der |van den |van de |de |de |de la |del |di |da |dos |do |von |von der |ten |ter |"
    "le |du |d'|D'|O'|O’|Mc|Mac|al-|Al-|el-|El |bin |ben |De |Van |La |St. |della |van 't "
)


@cache
def faker(locale: str) -> Faker:
    return Faker(locale)


def listed(folder: Path) -> Iterator[tuple[str, str, str, int]]:
    """Yield the list, name, kind and count of each row of the name lists."""
    for path in sorted(folder.glob("*.tsv.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                yield path.name.split(".")[0], row["name"], row["kind"], int(row["count"] or 0)


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


class People:
    """A seeded source of names."""

    def __init__(self, lists: Path, rng: random.Random) -> None:
        self.rng = rng
        self.rare: dict[str, list[str]] = {"given": [], "family": []}
        self.common: dict[str, list[str]] = {"given": [], "family": []}
        for source, name, kind, count in listed(lists):
            if len(name) > 2 and name.isalpha() and name.istitle() and max(name) < "\u0250":
                common = count > 4000 or source == "popular_by_country"
                (self.common if common else self.rare)[kind].append(name)
        self.usual_given = set(self.common["given"])

    def origin(self, lang: str) -> str:
        """Pick where a name comes from: a Faker locale, or the common or the rare listed names."""
        places = self.rng.choices([HOME[lang], ABROAD, "common", "rare"], [42, 26, 20, 12])[0]
        return self.rng.choice(places.split())

    def part(self, kind: str, origin: str) -> str:
        """Return a given or a family name."""
        if origin in ("common", "rare"):
            return self.rng.choice((self.common if origin == "common" else self.rare)[kind])
        method = "first" if kind == "given" else "last"
        method += "_romanized_name" if origin in ("zh_CN", "ja_JP") else "_name"
        return str(getattr(faker(origin), method)()).strip()

    def given(self, origin: str) -> str:
        name = self.part("given", origin)
        if self.rng.random() < 0.03:
            name += "-" + self.part("given", origin)
        return name

    def family(self, origin: str) -> str:
        name, roll = self.part("family", origin), self.rng.random()
        if " " in name:
            return name
        if roll < 0.06:
            return self.rng.choice(PARTICLES.split("|")) + name
        if roll < 0.12:
            return name + "-" + self.part("family", origin)
        if roll < 0.55 and origin[:2] in ("es", "pt"):
            link = self.rng.choice([" "] * 9 + [" de ", " y " if origin[0] == "e" else " da "])
            return name + link + self.part("family", origin)
        return name

    def full(self, lang: str) -> str:
        """Return a whole name in one of the forms that people write."""
        origin = self.origin(lang)
        given, middle = self.given(origin), self.given(origin)
        family = self.family(origin if self.rng.random() < 0.8 else self.origin(lang))
        forms = {
            f"{given} {family}": 66,
            f"{given} {middle} {family}": 10,
            f"{given} {middle[0]}. {family}": 9,
            f"{given} {middle[0]} {family}": 2,
            f"{given[0]}. {family}": 4,
            f"{given[0]} {family}": 0.5,
            f"{given[0]}.{self.rng.choice(['', ' ', '-'])}{middle[0]}. {family}": 2.5,
            f"{given} {family[0].upper()}.": 1.5,
            f"{given} {family.upper()}": 1.5,
            f"{family} {given}": 1.5,
            f"{given} {family}{self.rng.choice([' Jr', ' Jr.', ', Jr.', ' III', ' II'])}": 1,
            f'{given} "{middle}" {family}': 0.4,
        }
        name = self.rng.choices(list(forms), list(forms.values()))[0]
        return unaccented(name) if self.rng.random() < 0.15 else name
