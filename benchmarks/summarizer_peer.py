"""sumy's methods, with its English stemmer and stop words. Needs `pip install sumy`."""

import re
from collections.abc import Sequence

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.edmundson import EdmundsonSummarizer
from sumy.summarizers.kl import KLSummarizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.reduction import ReductionSummarizer
from sumy.summarizers.sum_basic import SumBasicSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

_KL_STEPS = 20


class _Words:
    """What sumy's tokenizer keeps, without the NLTK data that it would download."""

    def to_words(self, sentence: str) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence))


class _EarlyKL(KLSummarizer):
    """sumy's KL ranks every sentence, in cubic time. Its first choices are all that is needed."""

    def _compute_ratings(self, sentences):
        self._steps = 0
        return super()._compute_ratings(sentences)

    def _get_all_words_in_doc(self, sentences):
        self._steps += 1
        return super()._get_all_words_in_doc(sentences) if self._steps <= _KL_STEPS + 1 else []


METHODS = {
    "sumbasic": SumBasicSummarizer,
    "kl": _EarlyKL,
    "lexrank": LexRankSummarizer,
    "textrank": TextRankSummarizer,
    "lsa": LsaSummarizer,
    "luhn": LuhnSummarizer,
    "edmundson": EdmundsonSummarizer,
    "reduction": ReductionSummarizer,
}


def ranking(method: str, lines: Sequence[str]) -> list[str]:
    """All the sentences, best first."""
    summarizer = METHODS[method](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    if method == "edmundson":
        # It has no cue words of its own, so it goes by location.
        summarizer = EdmundsonSummarizer(Stemmer("english"), cue_weight=0)
        summarizer.null_words = get_stop_words("english")
    ranked = []

    def keep(best_first: list) -> list:
        ranked.extend(str(info.sentence) for info in best_first)
        return best_first

    summarizer(ObjectDocumentModel([Paragraph([Sentence(line, _Words()) for line in lines])]), keep)
    return ranked
