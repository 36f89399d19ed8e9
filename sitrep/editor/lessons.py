"""Everything that is learned from the pairs before a network sees them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sitrep.data.edit_requests import CORRECTION, TASKS, EditRequest
from sitrep.data.example import Example
from sitrep.editor import corpus
from sitrep.editor.card import Card
from sitrep.editor.conventions import find_conventions, following
from sitrep.editor.corpus import Pair, Tagged, convert, make_pairs
from sitrep.editor.lexicon import Lexicon
from sitrep.editor.phrases import PhraseVocabulary
from sitrep.editor.precedents import learn_cuts, learn_precedents
from sitrep.editor.pronouns import Pronouns
from sitrep.editor.settings import EditorSettings
from sitrep.editor.tags import DELETE, KEEP
from sitrep.interface.errors import InputError
from sitrep.text.analyser import Analyser
from sitrep.text.sentences import sentence_spans

_FATES = {
    corpus.CONVERTED: "pairs are converted to tags",
    corpus.PARTIAL: "pairs need a phrase outside the vocabulary, and are learned in part",
    corpus.UNCONVERTED: "pairs need a phrase outside the vocabulary, and are left out",
    corpus.UNUSABLE: "pairs are empty, too long or cannot be spelled, and are left out",
}


@dataclass(frozen=True)
class Lessons:
    card: Card
    train: list[Tagged]
    dev: list[Tagged]
    notes: tuple[str, ...]


def prepare(
    train: Sequence[Example[EditRequest]],
    dev: Sequence[Example[EditRequest]],
    analyser: Analyser | None,
    settings: EditorSettings,
) -> Lessons:
    Pronouns(settings.pronouns)  # a bad entry is refused now, not at the first edit
    if unknown := {one.input.task for one in (*train, *dev)}.difference(TASKS):
        raise InputError(f"There is no task named {min(unknown)}. Choose from: {', '.join(TASKS)}.")
    pairs = make_pairs(train, analyser, settings.max_tokens)
    needs = [pair.needs for pair in pairs if pair.aligned]
    vocabulary = PhraseVocabulary.learn(
        needs, settings.phrases, settings.phrase_choice, settings.min_phrase_count
    )
    tagged, fates = convert(pairs, vocabulary.phrases, settings.partial_pairs)
    notes = [f"{fates[fate]} {what}" for fate, what in _FATES.items() if fates[fate]]
    conventions = find_conventions(tagged, settings.convention_repeats)
    notes += (
        f"{' '.join(rule.old)} became {' '.join(rule.new) or 'nothing'} {rule.made} times, so the "
        f"{left} places that keep it are not learned"
        for rule, left in conventions
    )
    used = Counter(tag for one in tagged for tag in one.tags)
    card = Card(
        settings,
        _sentences(tagged),
        dict(fates),
        vocabulary.coverage,
        tuple(dict.fromkeys([KEEP, DELETE, *(tag for tag, _ in used.most_common())])),
        Lexicon.learn(unit for one in tagged for unit in one.source.units),
        tuple(sorted(learn_precedents(tagged))),
        learn_cuts(tagged),
    )
    if settings.rounds > 1:
        tagged += _finished(pairs)
    dev_pairs = make_pairs(dev, analyser, settings.max_tokens)
    dev_tagged, _ = convert(dev_pairs, vocabulary.phrases, settings.partial_pairs)
    rules = [rule for rule, _ in conventions]
    return Lessons(
        card,
        [following(rules, one) for one in tagged],
        [following(rules, one) for one in dev_tagged if one.task in card.sentences],
        tuple(notes),
    )


def _finished(pairs: Sequence[Pair]) -> list[Tagged]:
    """A later round reads corrected text, and has to leave it alone."""
    return [
        Tagged(CORRECTION, pair.target, [KEEP] * len(pair.target))
        for pair in pairs
        if pair.task == CORRECTION and pair.aligned and pair.source.text != pair.target.text
    ]


def _sentences(tagged: Sequence[Tagged]) -> dict[str, int]:
    """For each task, as many as all but its longest 2% of sources have."""
    counts = defaultdict(list)
    for one in tagged:
        counts[one.task].append(len(sentence_spans(one.source.text)))
    return {task: sorted(own)[len(own) * 98 // 100] for task in TASKS if (own := counts[task])}
