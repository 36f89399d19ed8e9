-- The views that analysts query. A column may be added; none may be removed or changed.
-- Their tools embed DuckDB 1.1, which cannot read a stored `if()`: write CASE.

CREATE VIEW runs AS
SELECT
    run_id,
    min(recorded_at) AS started_at,
    arg_max(status, seq) AS status,
    max(recorded_at) FILTER (status IN ('completed', 'failed')) AS finished_at,
    arg_min(flow, seq) AS flow,
    arg_max(message, seq) AS message
FROM record.runs
GROUP BY run_id;

CREATE VIEW steps AS
SELECT run_id, recorded_at, step, system, outcome, reason FROM record.steps;

-- The version of each file that counts. A refused version leaves the one before it in place.
CREATE VIEW record.live_files AS
FROM (
    FROM record.files
    WHERE status <> 'refused'
    QUALIFY row_number() OVER (PARTITION BY kind, name ORDER BY seq DESC) = 1
)
WHERE status = 'ingested'
QUALIFY row_number() OVER (PARTITION BY file_id ORDER BY seq) = 1;

CREATE VIEW record.refused_files AS
FROM (FROM record.files QUALIFY row_number() OVER (PARTITION BY kind, name ORDER BY seq DESC) = 1)
WHERE status = 'refused';

CREATE VIEW files AS
SELECT
    run_id, recorded_at, kind, name AS file, source, status,
    seq IN (SELECT seq FROM record.live_files) AS live,
    rows, tables, quarantined, blank, message, file_id
FROM record.files;

CREATE VIEW quarantine AS
SELECT
    f.name AS file, q.line, q.reason, q.cells, f.kind, f.source, q.exercise_id, q.report_id,
    f.status = 'refused' AS file_refused, f.run_id, f.recorded_at, f.file_id,
    CASE
        WHEN q.reason LIKE '%ids may restart%'
            THEN 'Give the file an exercise_id, or a source of its own, in sitrep.toml.'
        WHEN q.reason LIKE 'its table has more than%'
            THEN 'Cut the table with the source''s `group` in sitrep.toml.'
        WHEN q.reason LIKE '%in two splits' THEN 'Give all the rows of the table one split.'
        WHEN q.reason LIKE '%, not of data%' THEN 'Nothing, if that is so. Else mend the row.'
        WHEN q.reason LIKE 'a row of totals that%' THEN 'Mend the total or its rows in the file.'
        WHEN q.reason LIKE '%set short_rows%'
            THEN 'Look for a missing separator, or set the source''s `short_rows` in sitrep.toml.'
        WHEN q.reason LIKE '%which has no name' THEN 'Name the column, or empty the cell.'
        WHEN q.reason LIKE 'the header has%' OR q.reason LIKE '%quote%'
            THEN 'Look for a stray separator or quotation mark in that line.'
        WHEN q.reason LIKE '%longer than%' THEN 'Shorten the cell.'
        WHEN q.reason LIKE '%empty%' THEN 'Fill the cell in.'
        WHEN regexp_matches(q.reason, ' is (above|below|not one of) | does not match ')
            THEN 'Mend the cell, or widen the field''s rule in sitrep.toml.'
        WHEN q.reason LIKE '% is not a %'
            THEN 'Mend the cell, or say in the source''s settings how such cells are read.'
        WHEN f.status = 'refused' THEN 'Put a mended file in its place.'
        ELSE 'Mend the row.'
    END AS advice
FROM record.quarantine AS q
JOIN (FROM record.live_files UNION ALL FROM record.refused_files) AS f USING (file_id)
WHERE q.file_id || ':' || q.line NOT IN (SELECT unnest(mends) FROM record.live_files);

-- A table in several files has a row from each. A split that a file names wins, the latest first.
CREATE VIEW splits AS
SELECT
    'logs' AS kind,
    report_id AS example_id,
    concat_ws(
        '/', nullif(source, 'default'), nullif(exercise_id, ''),
        CASE WHEN latest.whole THEN NULL ELSE report_id END
    ) AS group_id,
    CASE WHEN latest.part IN ('gate', 'audit') THEN 'test' ELSE latest.part END AS split,
    CASE WHEN latest.part IN ('gate', 'audit') THEN latest.part END AS half,
    source, exercise_id, report_type
FROM (
    SELECT
        s.source, s.exercise_id, s.report_id, any_value(s.report_type) AS report_type,
        arg_max(
            {'part': s.part, 'whole': s.whole},
            f.seq + CASE WHEN s.given = '' THEN 0 ELSE 1::BIGINT << 62 END
        ) AS latest
    FROM record.splits AS s
    JOIN record.live_files AS f USING (file_id)
    GROUP BY ALL
)
UNION ALL BY NAME
SELECT
    kind, example_id, group_id,
    CASE WHEN part IN ('gate', 'audit') THEN 'test' ELSE part END AS split,
    CASE WHEN part IN ('gate', 'audit') THEN part END AS half
FROM (
    SELECT DISTINCT kind, key, example_id, group_id, part
    FROM record.placements SEMI JOIN record.live_files USING (file_id)
);

CREATE VIEW record.latest_claims AS
FROM record.claims
WHERE doc_id IN (
    SELECT example_id FROM record.placements SEMI JOIN record.live_files USING (file_id)
    WHERE kind = 'documents'
)
QUALIFY row_number() OVER (PARTITION BY doc_id ORDER BY seq DESC) = 1;

CREATE VIEW generated_claims AS
SELECT
    run_id, recorded_at, one.claim_id, doc_id, one.question, one.text AS answer, one.label,
    one.evidence, one.generator
FROM (SELECT run_id, recorded_at, doc_id, unnest(claims) AS one FROM record.latest_claims);

CREATE VIEW claim_rejections AS
SELECT run_id, recorded_at, doc_id, one.reason, one.count
FROM (SELECT run_id, recorded_at, doc_id, unnest(rejections) AS one FROM record.latest_claims);

CREATE VIEW models AS
SELECT
    run_id, recorded_at AS trained_at, system, model_id, parent_id, seed, examples, steps, seconds,
    ended_by, dev_loss
FROM record.models
QUALIFY row_number() OVER (PARTITION BY model_id ORDER BY seq) = 1;

CREATE VIEW metric_history AS
SELECT
    run_id, recorded_at, system, model_id, role, split, slice, metric, value, n, eval_set_id,
    signature, low, high, left_out, synthetic
FROM record.metrics;

CREATE VIEW predictions AS
SELECT
    run_id, system, model_id, example_id, prediction, reference, recorded_at, role, split, slice,
    group_id, input, score
FROM record.predictions;

CREATE VIEW releases AS
SELECT system, model_id, decision, reason, recorded_at AS decided_at, run_id, champion_id, pinned
FROM record.releases;

CREATE VIEW champions AS
SELECT system, champion_id AS model_id, pinned
FROM (FROM record.releases QUALIFY row_number() OVER (PARTITION BY system ORDER BY seq DESC) = 1)
WHERE champion_id IS NOT NULL;

CREATE VIEW drift AS
SELECT
    run_id, recorded_at, kind, subject, value, message, files, tokens,
    CASE kind
        WHEN 'new_type' THEN 'Its tables are read out field by field until it has reports: '
            || '`sitrep awaiting` lists them. If it is an old type misspelt, mend the file.'
        WHEN 'new_field' THEN 'Drafts leave it out until reports use it. If it is an old field '
            || 'under a new name, map it with the source''s `rename` in sitrep.toml.'
        WHEN 'vanished_type' THEN 'If that is unexpected, check the simulator''s export.'
        WHEN 'vanished_field' THEN 'If it was renamed, map it with the source''s `rename` in '
            || 'sitrep.toml. Otherwise check the simulator''s export.'
        WHEN 'unknown_tokens' THEN 'New names need nothing, as cells are copied into drafts. If '
            || 'these look garbled, check the file''s encoding.'
        WHEN 'over_long_tables' THEN 'The model sees only their first and last rows. Make the '
            || 'source''s `group` finer, or raise writer.max_source_tokens.'
        WHEN 'no_fresh_data' THEN 'If logs were due, check what copies them into inbox/logs.'
    END AS advice
FROM record.drift
WHERE kind <> 'none';

CREATE VIEW drafts AS
SELECT
    run_id, recorded_at, source, exercise_id, report_id, report_type, model_id, input, report,
    "values"::JSON AS "values", flags::JSON AS flags, notes, written_by
FROM record.drafts
QUALIFY row_number() OVER (PARTITION BY source, exercise_id, report_id ORDER BY seq DESC) = 1;

-- Each verdict on the reports that people gave, on the latest drafts, and on edited drafts.
CREATE VIEW statements AS
SELECT
    run_id, recorded_at, source, exercise_id, report_id, author, report,
    one.text, one.start, one."end", one.verdict, one.expression, one.expected
FROM (
    SELECT * EXCLUDE (statements), unnest(statements) AS one
    FROM (
        (
            SELECT run_id, recorded_at, source, exercise_id, report_id, author, report, statements
            FROM record.checks
            WHERE list_has_all((SELECT list(file_id) FROM record.live_files), files)
            QUALIFY row_number() OVER (PARTITION BY check_id ORDER BY seq DESC) = 1
        )
        UNION ALL
        (
            SELECT run_id, recorded_at, source, exercise_id, report_id, written_by, report, statements
            FROM record.drafts
            QUALIFY row_number() OVER (PARTITION BY source, exercise_id, report_id ORDER BY seq DESC) = 1
        )
    )
);

CREATE VIEW briefings AS
SELECT
    run_id, recorded_at, date::DATE AS date, 'out/briefings/' || name || '.html' AS page, reports,
    flagged, map(stages, seconds) AS seconds
FROM record.briefings
QUALIFY row_number() OVER (PARTITION BY name ORDER BY seq DESC) = 1;

CREATE VIEW experiment_trials AS
SELECT
    run_id, recorded_at, experiment_id, system, method, slice, seed, model_id, metric, value, n,
    examples, steps, seconds, eval_set_id, signature, synthetic
FROM record.trials;

CREATE VIEW experiment_results AS
SELECT
    experiment_id, system, method, slice, metric,
    avg(value) AS mean, stddev_samp(value) / sqrt(count(*)) AS standard_error, count(*) AS seeds,
    max(n) AS n, bool_or(synthetic) AS synthetic, max(recorded_at) AS recorded_at
FROM record.trials
GROUP BY ALL;

CREATE VIEW experiment_outputs AS
SELECT experiment_id, method, slice, seed, input, prediction, reference FROM record.trial_outputs;
