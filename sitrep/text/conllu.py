"""Reads and writes CoNLL-U whose LEMMA holds morphemes, and XPOS their tags, joined by `+`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

_COMMENT = re.compile(r"#\s*(sent_id|text)\s*=(.*)")
_RANGE = re.compile(r"([0-9]{1,6})-([0-9]{1,6})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


@dataclass(frozen=True, slots=True)
class Token:
    """`head` counts from 1, is 0 for the root, and is None where the treebank has no trees."""

    form: str
    morphemes: tuple[str, ...]
    tags: tuple[str, ...]
    upos: str = "_"
    head: int | None = None
    relation: str = "_"
    space_after: bool = True


@dataclass(frozen=True)
class Sentence:
    """The tokens' forms always spell `text`, white space apart."""

    tokens: tuple[Token, ...]
    sent_id: str = ""

    @property
    def text(self) -> str:
        return "".join(token.form + " " * token.space_after for token in self.tokens).strip()

    @property
    def has_tree(self) -> bool:
        return bool(self.tokens) and self.tokens[0].head is not None

    def conllu(self) -> str:
        """The sentence's lines. In a file, an empty line follows them."""
        lines = [f"# sent_id = {self.sent_id}"] * bool(self.sent_id) + [f"# text = {self.text}"]
        for number, token in enumerate(self.tokens, 1):
            lemma, xpos = "+".join(token.morphemes), "+".join(token.tags)
            head = "_" if token.head is None else token.head
            misc = "_" if token.space_after else "SpaceAfter=No"
            lines.append(
                f"{number}\t{token.form}\t{lemma}\t{token.upos}\t{xpos}\t_\t{head}\t"
                f"{token.relation}\t_\t{misc}"
            )
        return "\n".join(lines) + "\n"


def read_sentences(text: str) -> list[Sentence]:
    blocks = re.split(r"\n\s*\n", re.sub(r"\r\n?", "\n", text))
    return [read_sentence(block) for block in blocks if block.strip()]


def read_sentence(block: str) -> Sentence:
    """One sentence with its comments. A `ValueError` says what is wrong with it.

    Empty nodes are dropped, and a multiword token is read as its words.
    """
    comments: dict[str, str] = {}
    tokens: list[Token] = []
    joined: set[int] = set()
    for line in normalize("NFC", block).lstrip("\ufeff").split("\n"):
        if not (line := line.strip()):
            continue
        if line.startswith("#"):
            if comment := _COMMENT.match(line):
                comments[comment[1]] = comment[2].strip()
            continue
        number, columns = len(tokens) + 1, line.split("\t")
        if len(columns) != 10:
            raise ValueError(
                f"The line of word {number} has {len(columns)} columns; CoNLL-U has 10, "
                "separated by tabs."
            )
        if columns[0] == str(number):
            token = _token(number, columns)
            tokens.append(replace(token, space_after=False) if number in joined else token)
        elif span := _RANGE.fullmatch(columns[0]):
            joined = set(range(int(span[1]), int(span[2]) + ("SpaceAfter=No" in columns[9])))
        elif not _EMPTY_NODE.fullmatch(columns[0]):
            raise ValueError(
                f"Word {number} has the ID {columns[0]}. IDs count from 1, and an empty line "
                "ends a sentence."
            )
    if not tokens:
        raise ValueError("The sentence has no words.")
    _check_tree([token.head for token in tokens])
    return Sentence(_spaced_as(comments.get("text", ""), tokens), comments.get("sent_id", ""))


def _token(number: int, columns: list[str]) -> Token:
    _, form, lemma, upos, xpos, _, head, relation, _, misc = map(str.strip, columns)
    word = f"Word {number} ({form})"
    if not (form and lemma and upos and xpos and relation):
        raise ValueError(f"{word} has an empty column. Write _ for no value.")
    if head != "_" and not (head.isascii() and head.isdigit() and len(head) < 9):
        raise ValueError(f"{word} has the HEAD {head}, which is no word's number.")
    if head != "_" and (relation == "_" or len(relation.split()) > 1):
        raise ValueError(f"{word} has a HEAD, so it needs a DEPREL, without spaces.")
    tags = tuple(filter(None, (upos if xpos == "_" else xpos).split("+"))) or ("_",)
    notes = misc.split("|")
    # Later releases of UD keep only an auxiliary's stem in LEMMA.
    lemma = next((note[10:] for note in notes if note.startswith("OrigLemma=")), lemma)
    morphemes = _morphemes(form if lemma == "_" else lemma, len(tags))
    if len(morphemes) != len(tags) or ("+" in morphemes[0] and "+" not in form):
        raise ValueError(
            f"{word} has the morphemes {lemma} for the tags {xpos}: give one for each."
        )
    governor = None if head == "_" else int(head)
    return Token(form, morphemes, tags, upos, governor, relation, "SpaceAfter=No" not in notes)


def _morphemes(lemma: str, count: int) -> tuple[str, ...]:
    """A morpheme may hold `+` itself, as in `C+++를`, so the tags say how often to cut."""
    found: list[str] = []
    while len(found) < count - 1 and (cut := lemma.rfind("+", 1, len(lemma) - 1)) > 0:
        found.append(lemma[cut + 1 :])
        lemma = lemma[:cut]
    return (lemma, *reversed(found))


def _check_tree(given: Sequence[int | None]) -> None:
    heads = [head for head in given if head is not None]
    if not heads:
        return
    if len(heads) < len(given):
        raise ValueError(f"Word {given.index(None) + 1} has no HEAD, though other words have.")
    if max(heads) > len(heads):
        raise ValueError(f"A HEAD is {max(heads)}, but the sentence has {len(heads)} words.")
    if heads.count(0) != 1:
        raise ValueError(f"{heads.count(0)} words have the HEAD 0; a tree has one root.")
    rooted = {0}
    for word in range(1, len(heads) + 1):
        path = set()
        while word not in rooted:
            if word in path:
                raise ValueError(
                    f"The heads form a cycle through word {word}, so they are no tree."
                )
            path.add(word)
            word = heads[word - 1]
        rooted |= path


def _spaced_as(text: str, tokens: list[Token]) -> tuple[Token, ...]:
    """The text decides on spaces where the forms spell it, and `SpaceAfter` elsewhere."""
    text, at, spaced = " ".join(text.split()), 0, []
    for token in tokens:
        if not text.startswith(token.form, at):
            return tuple(tokens)
        at += len(token.form)
        space = token.space_after if at == len(text) else text[at] == " "
        spaced.append(token if space == token.space_after else replace(token, space_after=space))
        at += space
    return tuple(spaced if at >= len(text) else tokens)
