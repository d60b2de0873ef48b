"""How cells and names are compared, and how messages quote them."""

import re
import unicodedata
from collections.abc import Callable, Sequence

NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]{1,15})?(e[-+]?[0-9]{1,2})?")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\u202a-\u202e]")
TRUTHS = {"no": "0", "false": "0", "yes": "1", "true": "1"}


def tidy(text: str) -> str:
    """One line, with single spaces, composed accents and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def fold(text: str) -> str:
    """Equal for two names that differ only in letter case, spacing or Unicode form."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def class_key(name: str) -> str:
    """Equal for two spellings of one class: Cat and cat, or 1, +1, '1' and 1.0."""
    key = re.sub("^'(.+)'$", r"\1", fold(name)).replace("−", "-")
    return f"{float(key.replace(',', '.')) + 0.0:.15g}" if NUMBER.fullmatch(key) else key


def finder(known: Sequence[str]) -> Callable[[str], int]:
    """Gives a word's place in `known`, or −1: as written, else in any case, else Yes for TRUE."""
    keys = (tidy, class_key, lambda word: TRUTHS.get(fold(word), class_key(word)))
    spelled = [(key, list(map(key, known))) for key in keys]
    return lambda word: next(
        (names.index(key(word)) for key, names in spelled if names.count(key(word)) == 1), -1
    )


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sorts x2 before x10, whatever the letter case."""
    parts = re.split(r"([0-9]+)", fold(text))
    return [(len(part) if index % 2 else 0, part) for index, part in enumerate(parts)]


def shortened(text: str, longest: int = 40) -> str:
    text = tidy(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(quoted(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
