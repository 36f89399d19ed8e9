"""A predicate-argument graph: frames are ranked by PageRank, merged, and written out again."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sitrep.interface.progress import in_chunks
from sitrep.summarizer.corpus import SentencePool, Vector, count_matrix, numbered
from sitrep.summarizer.methods.context import Context, Draft, check_size
from sitrep.summarizer.methods.frames import Frame, Role, find_frames
from sitrep.summarizer.methods.pagerank import pagerank
from sitrep.summarizer.methods.phrasing import korean_list
from sitrep.summarizer.wording import is_korean
from sitrep.text.particles import leading_particle


def write(corpus: SentencePool, context: Context) -> list[Draft]:
    check_size(corpus, "predicates")
    korean = [row for row, passage in enumerate(corpus.passages) if is_korean(passage.text)]
    frames, rows = [], []
    for chunk in in_chunks(korean, "Parsing"):
        parsed = context.resources.analyser.analyse([corpus.passages[row].text for row in chunk])
        for row, words in zip(chunk, parsed, strict=True):
            frames += (found := find_frames(words))
            rows += [row] * len(found)
    ranks = _ranks(frames)
    by_subject = _merged(frames, range(len(frames)), "subject")
    alone = [group[0] for group in by_subject if len(group) == 1]
    groups = [group for group in by_subject if len(group) > 1] + _merged(frames, alone, "object")
    return [
        Draft(_realized([frames[at] for at in group]), ranks[group].sum(), rows[group[0]])
        for group in sorted(groups)
    ]


def _ranks(frames: Sequence[Frame]) -> Vector:
    """A frame is joined to its predicate and its entities, which other frames share."""
    nodes = [(frame.lemma, *(argument.entity for argument in frame.arguments)) for frame in frames]
    links, count = count_matrix(nodes, numbered(nodes)), len(frames)
    ranks = pagerank(lambda x: np.append(links @ x[count:], x[:count] @ links), sum(links.shape))
    return links @ ranks[count:]


def _merged(frames: Sequence[Frame], among: Sequence[int], role: Role) -> list[list[int]]:
    """Groups of frames that differ only in their setting and in one argument of this role."""
    groups = defaultdict(list)
    for at in among:
        frame = frames[at]
        is_free = sum(argument.role == role for argument in frame.arguments) == 1
        fixed = sorted(
            (one.role, "" if is_free and one.role == role else one.text)
            for one in frame.arguments
            if one.role != "setting"
        )
        groups[frame.predicate, *fixed].append(at)
    return list(groups.values())


def _realized(group: Sequence[Frame]) -> str:
    """What differs is listed, and a setting stays only if all share it."""
    first, parts = group[0], []
    for argument in first.arguments:
        peers = [
            one.text for frame in group for one in frame.arguments if one.role == argument.role
        ]
        if (particle := leading_particle(argument.particle)) and len(peers) == len(group):
            parts.append(korean_list(peers, particle[0]))
        elif argument.role != "setting" or all(argument in frame.arguments for frame in group):
            parts.append(argument.text + argument.particle)
    return " ".join([*parts, first.predicate])
