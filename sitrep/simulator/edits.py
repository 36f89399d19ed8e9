"""Write synthetic editing pairs, made by rule from the simulator's reports."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from sitrep.data.edit_requests import CORRECTION, FUSION, SHORTENING, SPLITTING
from sitrep.interface.errors import InputError
from sitrep.simulator.schedule import play

Pair = tuple[str, str]

_OWN_SEEDS = 1 << 40  # so that the reports differ from those in the logs of the same seed
_TABLES_AT_ONCE, _EXERCISES = 200, 20

# A sentence's last syllables: as a connective, and in the plain style.
_ENDINGS = {
    "함": ("했고", "했다"),
    "됨": ("되었고", "되었다"),
    "옴": ("왔고", "왔다"),
    "임": ("이며", "이다"),
    "않음": ("않았고", "않았다"),
    "많음": ("많고", "많다"),
    "없음": ("없고", "없다"),
}
_SENTENCE = re.compile(rf"(.+?)({'|'.join(_ENDINGS)})\.(?: |$)")
_SLIPS = (
    (r"(?<=[척명문])을 ", "를 "),
    (r"(?<=대)를 ", "을 "),
    (r"(?<=[척명문])이 ", "가 "),
    (r"(?<=대)는 ", "은 "),
    (r" 중(?=[임인])", "중"),
    (r"함\.", "했습니다."),
    (r"됨\.", "됌."),
    (r"중임\.", "중입니다."),
    (r"(?<=해상)에서", " 에서"),
)
_DETAILS = re.compile(
    r"\(북위 [^)]*\)|북위 [\d.]+(?:도 \d+분)?, 동경 [\d.]+(?:도 \d+분)?(?: 해상)?에서 "
    r"|현재 | 일대(?=에서|의)|계속 |(?<= )[고저]속 "
)


def simulate_edits(out: Path, pairs: int = 800, seed: int = 0) -> list[Path]:
    """Write `pairs` pairs into one file in `out/edits/`. The same arguments give the same bytes."""
    if pairs < 1:
        raise InputError(f"pairs must be at least 1, not {pairs}.")
    if seed < 0:
        raise InputError(f"seed must be 0 or more, not {seed}.")
    rng, reports = Random(seed), _reports(seed)
    rows = []
    for number in range(pairs):
        task, make = _MAKERS[number % len(_MAKERS)]
        rows.append((*next(filter(None, (make(rng, report) for report in reports))), task))
    path = out / "edits" / f"synthetic-{seed}-edits.csv"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([("source", "target", "task"), *rows])
    except OSError as error:
        raise InputError(f"Cannot write synthetic pairs into {path}: {error.strerror}.") from error
    return [path]


def _reports(seed: int) -> Iterator[str]:
    rng = Random(_OWN_SEEDS + seed)
    while True:
        logs = play(_OWN_SEEDS + rng.getrandbits(32), _TABLES_AT_ONCE, _EXERCISES)
        yield from (entry.report for log in logs for entry in log)


def _joined(rng: Random, report: str) -> tuple[str, str, str] | None:
    """A report's first two sentences, and the one sentence that says both."""
    sentences = _SENTENCE.findall(report)
    if len(sentences) < 2:
        return None
    plain = rng.random() < 0.4
    first, second = (f"{s}{_ENDINGS[end][1] if plain else end}." for s, end in sentences[:2])
    start, end = sentences[0]
    return first, second, f"{start}{_ENDINGS[end][0]} {second}"


def _fusion(rng: Random, report: str) -> Pair | None:
    if not (joined := _joined(rng, report)):
        return None
    first, second, fused = joined
    subject = re.match(r"\S+[은는] ", first)
    if subject and not re.search(r"[은는이가] ", second) and rng.random() < 0.5:
        second = subject[0] + second
    return f"{first} {second}", fused


def _splitting(rng: Random, report: str) -> Pair | None:
    if not (joined := _joined(rng, report)):
        return None
    first, second, fused = joined
    if rng.random() < 0.2:
        return (simple := rng.choice((first, second))), simple
    return fused, f"{first} {second}"


def _shortening(rng: Random, report: str) -> Pair:
    return report, _DETAILS.sub("", report)


def _correction(rng: Random, report: str) -> Pair | None:
    slips = [slip for slip in _SLIPS if re.search(slip[0], report)]
    draft = report
    for pattern, wrong in rng.sample(slips, min(len(slips), rng.choice((1, 1, 2)))):
        draft = re.sub(pattern, wrong, draft, count=1)
    return (draft, report) if slips else None


def _approval(rng: Random, report: str) -> Pair:
    return report, report


_MAKERS: tuple[tuple[str, Callable[[Random, str], Pair | None]], ...] = (
    (CORRECTION, _correction),
    (FUSION, _fusion),
    (SPLITTING, _splitting),
    (SHORTENING, _shortening),
    (CORRECTION, _correction),
    (CORRECTION, _approval),
)
