"""A Hangul syllable's letters: its lead, its vowel and its final."""

VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
OPEN = FINALS[0]


def letters(character: str) -> tuple[int, int, int] | None:
    """The numbers of a syllable's three letters, or None for any other character."""
    if not "가" <= character <= "힣":
        return None
    lead, rest = divmod(ord(character) - ord("가"), len(VOWELS) * len(FINALS))
    return lead, *divmod(rest, len(FINALS))


def vowel_of(word: str) -> str:
    """That of its last syllable."""
    return VOWELS[(letters(word[-1]) or (0, 0, 0))[1]]


def final_of(word: str) -> str:
    """That of its last syllable: OPEN where it has none, or is no syllable."""
    return FINALS[(letters(word[-1]) or (0, 0, 0))[2]]


def respelled(word: str, vowel: str = "", final: str = "") -> str:
    """The word with another vowel or final in its last syllable."""
    vowels = VOWELS.index(vowel or vowel_of(word)) - VOWELS.index(vowel_of(word))
    finals = FINALS.index(final or final_of(word)) - FINALS.index(final_of(word))
    return word[:-1] + chr(ord(word[-1]) + vowels * len(FINALS) + finals)
