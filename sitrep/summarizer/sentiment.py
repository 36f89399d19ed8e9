"""A sentence's polarity, from a small model-written lexicon of opinion words and from negation."""

from sitrep.facts.tokens import NEGATIONS
from sitrep.summarizer.wording import Wording, stem

_GOOD = """
good great excellent amazing awesome wonderful fantastic superb perfect nice best better love
enjoy pleased pleasant happy satisfied recommend impressive outstanding beautiful lovely
comfortable clean friendly helpful polite courteous easy fast quick smooth quiet clear crisp
bright accurate reliable convenient spacious roomy sturdy affordable delicious tasty efficient
effective successful safe stable improved fine superior exceptional 좋 훌륭 우수 뛰어나 만족 편하
편리 편안 친절 깨끗 깔끔 빠르 정확 성공 성공적 양호 원활 안정 안정적 안전 추천 최고 훌륭하 멋지
예쁘 아름답 맛있 재미있 재밌 즐겁 기쁘 행복 감동 쾌적 저렴 튼튼 선명 신속 효과적 개선 향상 탁월
완벽 괜찮 넉넉 충분 유용 조용 든든 칭찬 승리 순조 순조롭 좋아하 쉽
"""
_BAD = """
bad poor terrible awful horrible worst worse hate dislike disappointing disappointed annoying
frustrating unhappy uncomfortable dirty filthy rude unfriendly unhelpful slow sluggish noisy
difficult confusing inaccurate unreliable inconvenient cramped tiny flimsy broken expensive
overpriced pricey problem fault faulty defect fail failure complaint weak useless mediocre dim
blurry smelly unsafe unstable ugly lacking drawback 나쁘 불만 불만족 불편 불친절 더럽 느리 부정확
실패 불량 미흡 부족 불안 불안정 위험 최악 실망 짜증 맛없 재미없 싫 싫어하 비싸 시끄럽 어렵 힘들
아쉽 아깝 엉망 형편없 고장 결함 문제 오류 지연 피해 손실 악화 저하 취약 부실 지루 답답 후회 차질
곤란 열악 패배 좁 무겁 심각
"""
_POLARITY = {stem(word): sign for sign, words in ((1, _GOOD), (-1, _BAD)) for word in words.split()}
_BEFORE, _AFTER = 3, 4  # tokens: English negates before the word, and Korean mostly after it
_KOREAN_BEFORE = ("안", "못")
_CLAUSE_ENDS = ("고", "며", "으며", "지만", "으나", "는데", "은데", "어서", "but", "and")


def polarity(wording: Wording) -> int:
    """Above 0 for praise, below 0 for complaint."""
    tokens = wording.tokens
    return sum(
        -_POLARITY[token] if _is_negated(tokens, at) else _POLARITY[token]
        for at, token in enumerate(tokens)
        if token in _POLARITY
    )


def word_polarity(word: str) -> int:
    return _POLARITY.get(stem(word), 0)


def _is_negated(tokens: tuple[str, ...], at: int) -> bool:
    if tokens[at].isascii():
        near = tokens[max(0, at - _BEFORE) : at][::-1]
    elif at and tokens[at - 1] in _KOREAN_BEFORE:
        return True
    else:
        near = tuple(t for t in tokens[at + 1 : at + 1 + _AFTER] if t not in _KOREAN_BEFORE)
    deciding = next((token for token in near if token in NEGATIONS or token in _CLAUSE_ENDS), "")
    return deciding in NEGATIONS
