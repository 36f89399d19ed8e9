"""The words of each language, from its file in `words/`. No trade's words stand there.

| Table | Holds |
| --- | --- |
| `script` | A pattern that shows the language to be in a text |
| `macros` | Patterns that the others name as `<macro>` |
| `values` | Patterns for each kind of value. `scanner.py` reads their groups |
| `numbers`, `scales`, `fractions`, `names`, `halves`, `compass`, `hemispheres` | Words' values |
| `spelling` | How `forms.py` writes values |
| `sizes`, `units`, `rates`, `counters` | Units of measure and their spellings |
| `hedges`, `hedges_after`, `hedges_later` | Words before and after a value that loosen it |
| `headers`, `measures` | Words that give a column its role or dimension |
| `parts` | Words that give a column its part in a report, such as who or what happened |
| `sides` | Words for friend and for enemy |
| `none_done` | Other wordings for a count of nothing |
| `cues` | Words that pick an operation. Of two that start together, the earlier wins |
| `stop_words` | Words that a search, or a summary, gives no weight |
| `words`, `negation` | Other patterns, by their use |
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("ko", "en")
SYMBOLS = "symbols"

_MACRO = re.compile(r"(?<!\?P)<([a-z_]+)>")


@cache
def language(code: str) -> Mapping[str, Any]:
    return tomllib.loads((files("sitrep.facts") / "words" / f"{code}.toml").read_text("utf-8"))


def languages_in(text: str) -> tuple[str, ...]:
    return tuple(code for code in LANGUAGES if _script(code).search(text))


@cache
def _script(code: str) -> re.Pattern[str]:
    return re.compile(language(code)["script"])


@cache
def merged(table: str) -> Mapping[str, Any]:
    """One table of all languages together."""
    codes = (SYMBOLS, *LANGUAGES)
    return {key: value for code in codes for key, value in language(code).get(table, {}).items()}


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def expanded(pattern: str) -> str:
    macros = {**merged("macros"), "counters": any_of(merged("counters"))}
    while _MACRO.search(pattern):
        pattern = _MACRO.sub(lambda name: macros[name[1]], pattern)
    return pattern


def source(table: str, key: str) -> str:
    """The pattern that matches an entry of any language."""
    entries = (language(code).get(table, {}).get(key) for code in (SYMBOLS, *LANGUAGES))
    return expanded("|".join(f"(?:{entry})" for entry in entries if entry))


@cache
def pattern(key: str, table: str = "words") -> re.Pattern[str]:
    return re.compile(source(table, key))


@cache
def _at_end(key: str) -> re.Pattern[str]:
    return re.compile(f"(?:{source('words', key)})$")


def stands_before(key: str, text: str, position: int) -> bool:
    """Only English has such words."""
    return text[max(0, position - 2) : position].isascii() and bool(
        _at_end(key).search(text, max(0, position - 24), position)
    )


@cache
def labelled(table: str, codes: tuple[str, ...] = LANGUAGES, suffix: str = "") -> re.Pattern[str]:
    """Matches any entry of a table. `label` says which."""
    entries = [
        f"(?P<{key}__{code}>{expanded(entry)})"
        for code in (SYMBOLS, *codes)
        for key, entry in language(code).get(table, {}).items()
    ]
    start = f"(?:{source('words', 'cue_start')})" if table == "cues" else ""
    return re.compile(f"{start}(?:{'|'.join(entries) or '(?!)'}){suffix}")


def label(match: re.Match[str] | None) -> str:
    return (match.lastgroup or "").partition("__")[0] if match else ""


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"
