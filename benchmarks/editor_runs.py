"""Trains and scores one editor, for the benchmarks that compare several."""

import json
import time
from pathlib import Path
from typing import Any

from benchmarks.editor_data import Pairs
from sitrep.editor.problem import TextEditing
from sitrep.editor.settings import EditorSettings
from sitrep.metrics.settings import MetricSettings
from sitrep.text.tokenizers import TokenizerName
from sitrep.training.job import Job
from sitrep.training.systems import entry


def train(pairs: Pairs, settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    started = time.process_time()
    system = entry("editor").system(EditorSettings(**settings))
    outcome = system.fit(pairs, [], {}, folder, Job())
    card = system.load(folder).editor.card
    return {
        "steps": outcome.steps,
        "cpu_seconds": round(time.process_time() - started),
        "pairs": card.pairs,
        "coverage": card.coverage,
    }


def predict(folder: Path, pairs: Pairs) -> list[str]:
    return (
        entry("editor").system(EditorSettings()).load(folder).predict([one.input for one in pairs])
    )


def judge(pairs: Pairs, texts: list[str], tokenizer: TokenizerName) -> dict[str, float]:
    problem = TextEditing(MetricSettings(tokenizer=tokenizer))
    counts = problem.count(pairs, texts)
    return {m.name: round(m.formula(counts[m.name].sum(axis=0)), 3) for m in problem.metrics}


def show(**figures: Any) -> None:
    print(json.dumps(figures, ensure_ascii=False), flush=True)
