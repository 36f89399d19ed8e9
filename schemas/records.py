"""Arrow schemas of the records: append-only Parquet, one folder for each name here.

A column may be added, and old files then read it as null. None may be removed or changed.
`splits` is the exception: DuckDB scans its files directly, so a new column needs a migration.
"""

import pyarrow as pa

_TEXT, _COUNT, _REAL, _FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
_TEXTS = pa.list_(_TEXT)
_CLAIM = pa.struct(
    dict.fromkeys(("claim_id", "question", "text", "label", "doc_id", "generator"), _TEXT)
    | {"evidence": _TEXTS}
)
_STATEMENTS = pa.list_(
    pa.struct(
        {"text": _TEXT, "start": _COUNT, "end": _COUNT}
        | dict.fromkeys(("verdict", "expression", "expected"), _TEXT)
    )
)
_FIGURE = pa.struct(
    dict.fromkeys(("source", "exercise_id", "basis", "measure", "expression"), _TEXT)
    | {"side": _TEXT, "category": _TEXT, "value": _REAL}
)
_FINDING = pa.struct(
    dict.fromkeys(("level", "kind", "subject"), _TEXT)
    | {"since": pa.timestamp("us", "UTC"), "amount": _REAL}
    | dict.fromkeys(("detail", "message", "advice", "command"), _TEXT)
)
_KEY = {"source": _TEXT, "exercise_id": _TEXT, "report_id": _TEXT}


def _record(**columns: pa.DataType) -> pa.Schema:
    """`seq` orders records even where the clock has been set back."""
    stamp = {"seq": _COUNT, "recorded_at": pa.timestamp("us", "UTC"), "run_id": _TEXT}
    return pa.schema(stamp | columns)


RECORDS: dict[str, pa.Schema] = {
    "runs": _record(flow=_TEXT, status=_TEXT, message=_TEXT, scope=_TEXT),
    "observations": _record(night_hours=_REAL, feed_days=_REAL, findings=pa.list_(_FINDING)),
    "steps": _record(step=_TEXT, system=_TEXT, outcome=_TEXT, reason=_TEXT),
    "files": _record(
        kind=_TEXT, name=_TEXT, source=_TEXT, status=_TEXT, file_id=_TEXT, sha256=_TEXT,
        rank=_COUNT, named_source=_TEXT, rows=_COUNT, tables=_COUNT, quarantined=_COUNT,
        blank=_COUNT, message=_TEXT, header=_TEXTS, mends=_TEXTS,
    ),
    "quarantine": _record(
        file_id=_TEXT, line=_COUNT, reason=_TEXT, cells=_TEXTS, exercise_id=_TEXT, report_id=_TEXT
    ),
    "splits": _record(
        file_id=_TEXT, **_KEY, report_type=_TEXT, given=_TEXT, part=_TEXT, whole=_FLAG, fresh=_FLAG
    ),
    "placements": _record(
        file_id=_TEXT, kind=_TEXT, key=_TEXT, example_id=_TEXT, group_id=_TEXT, slice=_TEXT,
        given=_TEXT, part=_TEXT,
    ),
    "corrections": _record(
        correction_id=_TEXT, **_KEY, file_id=_TEXT, files=_TEXTS, model_id=_TEXT, draft=_TEXT,
        correction=_TEXT, status=_TEXT, reason=_TEXT, doubt=_TEXT, author=_TEXT, written_at=_TEXT,
        based_on=_TEXT, other_id=_TEXT, decision=_TEXT, decided_by=_TEXT, decision_ids=_TEXTS,
    ),
    "claims": _record(
        doc_id=_TEXT, version=_TEXT, generator_id=_TEXT, files=_TEXTS, claims=pa.list_(_CLAIM),
        rejections=pa.list_(pa.struct({"reason": _TEXT, "count": _COUNT})),
    ),
    "models": _record(
        system=_TEXT, model_id=_TEXT, seed=_COUNT, recipe=_TEXT, data=_TEXT, parent_id=_TEXT,
        minutes=_REAL, examples=_COUNT, steps=_COUNT, seconds=_REAL, ended_by=_TEXT,
        dev_loss=_REAL, learned_from=_TEXTS,
    ),
    "metrics": _record(
        system=_TEXT, model_id=_TEXT, role=_TEXT, split=_TEXT, slice=_TEXT, metric=_TEXT,
        value=_REAL, low=_REAL, high=_REAL, n=_COUNT, left_out=_COUNT, eval_set_id=_TEXT,
        signature=_TEXT, synthetic=_FLAG,
    ),
    "predictions": _record(
        system=_TEXT, model_id=_TEXT, role=_TEXT, split=_TEXT, slice=_TEXT, example_id=_TEXT,
        group_id=_TEXT, input=_TEXT, prediction=_TEXT, reference=_TEXT, score=_REAL, files=_TEXTS,
    ),
    "releases": _record(
        system=_TEXT, model_id=_TEXT, decision=_TEXT, reason=_TEXT, champion_id=_TEXT,
        pinned=_FLAG, basis=_TEXT,
    ),
    "trials": _record(
        experiment_id=_TEXT, system=_TEXT, method=_TEXT, slice=_TEXT, seed=_COUNT, model_id=_TEXT,
        metric=_TEXT, value=_REAL, n=_COUNT, examples=_COUNT, steps=_COUNT, seconds=_REAL,
        eval_set_id=_TEXT, signature=_TEXT, synthetic=_FLAG,
    ),
    "trial_outputs": _record(
        experiment_id=_TEXT, method=_TEXT, slice=_TEXT, seed=_COUNT, input=_TEXT,
        prediction=_TEXT, reference=_TEXT, files=_TEXTS,
    ),
    "briefings": _record(
        date=_TEXT, name=_TEXT, until=_COUNT, files=_TEXTS, reports=_COUNT, flagged=_COUNT,
        said=pa.list_(pa.struct({"exercise_id": _TEXT, "report": _TEXT})), stages=_TEXTS,
        seconds=pa.list_(_REAL), figures=pa.list_(_FIGURE), tables=_TEXTS, corrections=_TEXT,
    ),
    "drift": _record(
        kind=_TEXT, subject=_TEXT, value=_REAL, message=_TEXT, seen_until=_COUNT, files=_TEXTS,
        tokens=_TEXTS,
    ),
    "drafts": _record(
        **_KEY, report_type=_TEXT, model_id=_TEXT, files=_TEXTS, input=_TEXT, report=_TEXT,
        values=_TEXT, flags=_TEXT, notes=_TEXTS, statements=_STATEMENTS, written_by=_TEXT,
        basis=_TEXT,
    ),
    "checks": _record(
        check_id=_TEXT, **_KEY, author=_TEXT, report=_TEXT, statements=_STATEMENTS, digest=_TEXT,
        files=_TEXTS,
    ),
    "baselines": _record(system=_TEXT, baseline_id=_TEXT),
}  # fmt: skip
