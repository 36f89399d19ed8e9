"""BLEU, slot errors and wrong names on E2E. Nothing here is known to the models.

Slot error rate is (missing + wrong + added slots) / slots in the tables. Patterns read each slot's
value out of a text. Prices and ratings count by level, since the references swap "cheap" with
"less than £20" and "high" with "5 out of 5". Names must stand in the text as in the table.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import sacrebleu

from sitrep.data.example import Example
from sitrep.data.table import Table

_KIDS = r"(?:family|families|kids?|child|children)"
_NOT_FOR_KIDS = (
    rf"(?:\bnot|n't|\bnon|\bno)\b[^.,]{{0,24}}?\b{_KIDS}|adults?\b|{_KIDS} (?:are|is) not"
)
_PRICE = r"(?:[- ]pric\w+|[- ]cost)"
_PRICED = r"pric\w+(?: range)?(?: is| are| of)?(?: in the)? "
_RATING = r"(?:ly)?(?:[- ]customer)?[- ](?:rat\w+|reviews?)"
_RATED = r"rat(?:ed|ings?)(?: is| are| of)?(?: as)? "
_STARS = r"(?: out of (?:5|five)|[- ]stars?)"
PATTERNS = {
    "eatType": {"coffee shop": "coffee", "pub": r"\bpub\b", "restaurant": "restaurant"},
    "food": {name: name.lower() for name in ("Chinese", "French", "Indian", "Italian", "Japanese")}
    | {"English": "english|british", "Fast food": "fast[- ]food"},
    "area": {"riverside": "river", "city centre": r"cent(?:re|er)"},
    "familyFriendly": {"no": _NOT_FOR_KIDS, "yes": rf"\b{_KIDS}"},
    "priceRange": {
        "low": rf"cheap|inexpensive|(?:less than|under) £?20|low{_PRICE}|{_PRICED}low",
        "middle": rf"moderate|£?20 ?(?:-|to|and) ?£?25|(?:average|mid)(?:ly)?{_PRICE}"
        rf"|{_PRICED}average",
        "high": rf"\bexpensive|(?:more than|over) £?30|high(?:ly|er)?{_PRICE}|{_PRICED}high",
    },
    "customer rating": {
        "low": rf"\b(?:1|one){_STARS}|(?:low|poor){_RATING}|{_RATED}(?:low|poor)",
        "middle": rf"\b(?:3|three){_STARS}|average{_RATING}|{_RATED}average",
        "high": rf"\b(?:5|five){_STARS}|high{_RATING}|{_RATED}high",
    },
}
_LEVELS = (
    dict.fromkeys(("cheap", "less than £20", "low", "1 out of 5"), "low")
    | dict.fromkeys(("moderate", "£20-25", "average", "3 out of 5"), "middle")
    | dict.fromkeys(("more than £30", "5 out of 5"), "high")
)


def bleu(texts: Sequence[str], examples: Sequence[Example[Table]]) -> float:
    """All references, 13a, lowercased."""
    columns = list(zip_longest(*(example.references for example in examples)))
    return sacrebleu.corpus_bleu(texts, columns, lowercase=True).score


def errors(text: str, table: Table, names: set[str]) -> Counter[str]:
    """One text's errors, by kind and field."""
    cells, found = dict(zip(table.fields, table.rows[0], strict=True)), Counter[str]()
    for field in ("name", "near"):
        if field in cells:
            found[f"missing {field}"] += cells[field] not in text
            text = text.replace(cells[field], "_")
    found["added name"] += sum(name in text for name in names)
    text = re.sub(r"out of (5|five) stars?", r"out of \1", text.lower())
    for field, patterns in PATTERNS.items():
        said = {value for value, pattern in patterns.items() if re.search(pattern, text)}
        wanted = _LEVELS.get(cells.get(field, ""), cells.get(field))
        said -= {"yes"} if "no" in said else set()
        said -= {"restaurant"} if wanted != "restaurant" else set()  # any venue may be called one
        if said != ({wanted} if wanted else set()):
            found[f"{'added' if not wanted else 'wrong' if said else 'missing'} {field}"] += 1
    return +found


def summary(texts: Sequence[str], examples: Sequence[Example[Table]], names: set[str]) -> str:
    tables = [example.input for example in examples]
    found = sum((errors(*pair, names) for pair in zip(texts, tables, strict=True)), Counter[str]())
    rate = 100 * found.total() / sum(len(table.fields) for table in tables)
    wrong_names = sum(count for kind, count in found.items() if kind.endswith(("name", "near")))
    return (
        f"BLEU {bleu(texts, examples):.2f}, slot errors {rate:.2f}%, wrong or missing names "
        f"{wrong_names} in {len(texts)} texts ({dict(found.most_common())})"
    )


def names_in(*splits: Sequence[Example[Table]]) -> set[str]:
    tables = (example.input for examples in splits for example in examples)
    return {cell for table in tables for field in ("name", "near") for cell in table.column(field)}
