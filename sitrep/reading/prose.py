"""Reads text, Markdown, HTML and e-mail files as documents."""

import codecs
import logging
import re
from pathlib import Path
from unicodedata import normalize

import charset_normalizer

from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.reading.decoding import whole_file
from sitrep.reading.limits import MB
from sitrep.reading.naming import legible, naming

log = logging.getLogger(__name__)

_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_MAIL = (".eml", ".mbox")
PROSE_SUFFIXES = (".txt", ".text", *_MARKDOWN, *_HTML, *_MAIL)

# Prose is held in memory whole, and a page's tree takes some fifty times its size.
MAX_TEXT_BYTES = 64 * MB
MAX_MARKUP_BYTES = 8 * MB

# From the strictest. CP949 takes the ’s of CP1252 for a rare syllable, so neither of those goes
# first: the one that reads more like a language does.
_ENCODINGS = {"utf_8": 0, "utf_16": 1, "euc_kr": 2, "cp949": 3, "cp1252": 3}
_FIX = 'Set encoding, such as "cp949" or "cp1252", or save the file again as UTF-8.'
_UNSEEN = re.compile(r"[\ufeff\u200b]|\x1b\[[\d;]*m")  # and a terminal's colours
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


def read_prose(path: Path, encoding: str | None = None) -> list[Document]:
    """One document named by the file's stem, or from a mailbox one a thread: `stem#1`, `stem#2`.

    A file with no text gives none. One with an unknown suffix is read as plain text.
    """
    with naming(path):
        return documents_in(path, encoding)


def documents_in(path: Path, encoding: str | None) -> list[Document]:
    """`read_prose` for a caller that puts the file's name to errors itself."""
    stem, suffix = split_name(legible(path.name))
    found = _titles_and_texts(path, suffix, encoding)
    found = [(title, text) for title, text in found if text.strip()]
    return [
        Document(
            f"{stem}#{number}" if len(found) > 1 else stem,
            normalize("NFC", text.rstrip()),
            normalize("NFC", title),
        )
        for number, (title, text) in enumerate(found, start=1)
    ]


def split_name(name: str) -> tuple[str, str]:
    """A file name's stem, and its suffix in lower case. A last .gz is no part of either."""
    unpacked = Path(normalize("NFC", re.sub(r"(?i)\.gz$", "", name)))
    return unpacked.stem, unpacked.suffix.lower()


def _titles_and_texts(path: Path, suffix: str, encoding: str | None) -> list[tuple[str, str]]:
    if path.exists() and not path.is_file():
        raise InputError("it is not a plain file. Name a file that is saved on disk.")
    is_markup = suffix in _MARKDOWN + _HTML
    content = whole_file(path, MAX_MARKUP_BYTES if is_markup else MAX_TEXT_BYTES, "Split it.")
    if content.startswith(_NOT_TEXT):
        raise InputError("it is a PDF, Office or Hangul file. Save it as text or HTML.")
    if suffix in _MAIL:
        from sitrep.reading.mail import threads

        def decode(part: bytes, own: str | None) -> str:
            return _decode(part, encoding or own or _detect(part, path))

        return threads(content, decode, suffix == ".mbox")
    text = _decode(content, encoding or _detect(content, path))
    if not is_markup:
        return [("", text)]
    from sitrep.reading.markup import from_html, from_markdown

    return [from_html(text) if suffix in _HTML else from_markdown(text)]


def _decode(content: bytes, encoding: str) -> str:
    try:
        # Mail programs write CP949 and call it EUC-KR, and UTF-8 and call it ASCII.
        wider = {"euc_kr": "cp949", "ascii": "utf-8"}.get(codecs.lookup(encoding).name, encoding)
        text = content.decode(wider)
    except LookupError as error:
        raise InputError(f"{encoding} is not an encoding. {_FIX}") from error
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise InputError(f"line {line} has bytes that are not {encoding}. {_FIX}") from error
    if "\0" in text:
        raise InputError(f"it is not text, or it is not in {encoding}. {_FIX}")
    return re.sub(r"\r\n?", "\n", _UNSEEN.sub("", text)).replace("\xa0", " ")


def _detect(content: bytes, path: Path) -> str:
    """Unlike a log, prose can be told from noise, so CP1252 may compete."""
    fitting = charset_normalizer.from_bytes(
        content, cp_isolation=list(_ENCODINGS), preemptive_behaviour=False
    )
    ranked = sorted(
        (_ENCODINGS[name], -match.coherence, name != "cp949", name)
        for match in fitting
        for name in match.could_be_from_charset
        if name in _ENCODINGS
    )
    names = [name.replace("_8", "-8") for *_, name in ranked]
    if {*names[:2]} == {"cp949", "cp1252"}:
        message = "%s is read as %s, but fits %s too. If its text is garbled, set encoding."
        log.warning(message, legible(path), *names[:2])
    # Where nothing fits, decoding names the line at fault.
    return next(iter(names), "utf-8")
