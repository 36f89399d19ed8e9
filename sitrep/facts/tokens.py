"""How stored models and indexes cut values out of text. A change here alters their answers."""

import re

from sitrep.facts.language import LANGUAGES, language, pattern

_SYLLABLES = "가-힣一-鿿ぁ-ヿ"

# The retriever's terms: syllables, a number, or letters.
TERM_RUN = re.compile(rf"([{_SYLLABLES}]+)|(\d+(?:\.\d+)?)|([^\W\d_{_SYLLABLES}]+)")
THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")

# The verifier's hints: a number, a Latin word, or the first two syllables of a Korean one.
STEM = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d가-힣]+|(?<![가-힣])[가-힣]{1,2}")

# The editor's tokens. A value is one with its unit: 12대, 36.481, BTR-80A, 10,500피트.
TOKEN = re.compile(r"(?:[^\W_]|(?<=[A-Za-z0-9])[-./:](?=[A-Za-z0-9])|(?<=\d),(?=\d))+|(\S)\1*")
PARTICLE_AFTER_VALUE = pattern("particle", "tokens")

# The summarizer's words, facts and slots.
ENGLISH_WORD = re.compile(r"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*|[^\W\d_]+(?:'[a-z]+)?|[%$€£₩<>+±=°?]")
WORD_OR_MARK = re.compile(r"[^\s.,;:!?]+(?:[.,:]\d[^\s.,;:!?]*)*|[.,;:!?]")
NEGATIONS = frozenset(word for code in LANGUAGES for word in language(code)["tokens"]["negations"])
DENYING = pattern("denying", "tokens")
COMPASS = pattern("compass", "tokens")
TIME_PHRASE = pattern("time", "tokens")
CLOSING_COUNT = pattern("count", "tokens")
