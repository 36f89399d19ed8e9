-- What an operator looks at in the morning, one fact a row.
WITH
last_runs AS (
    FROM runs QUALIFY row_number() OVER (PARTITION BY flow = 'nightly' ORDER BY started_at DESC) = 1
),
shown_runs AS (
    FROM last_runs
    WHERE started_at >= coalesce((SELECT started_at FROM last_runs WHERE flow = 'nightly'), started_at)
),
scores AS (
    SELECT model_id, string_agg(printf('%s %.2f', metric, value), ', ' ORDER BY metric) AS text,
        max(n) AS n, max(eval_set_id) AS eval_set_id, bool_or(synthetic) AS synthetic
    FROM (
        FROM metric_history SEMI JOIN champions USING (model_id)
        WHERE split = 'test' AND slice = 'all'
        QUALIFY rank() OVER (PARTITION BY model_id ORDER BY recorded_at DESC) = 1
    )
    GROUP BY ALL
),
facts AS (
    SELECT
        1 AS place, NULL::TIMESTAMPTZ AS time, 'champion' AS section, system AS subject,
        model_id || if(pinned, ' (pinned)', '') AS state,
        coalesce(
            printf(
                'On %d %stest examples: %s. The test set is %s.',
                n, if(synthetic, 'synthetic ', ''), text, eval_set_id
            ),
            'It has no test score.'
        ) AS detail
    FROM champions LEFT JOIN scores USING (model_id)
    UNION ALL
    SELECT 2, started_at, 'run', run_id, status,
        trim(printf('%s, started %s. %s', flow, strftime(started_at, '%Y-%m-%d %H:%M'), message))
    FROM shown_runs
    UNION ALL
    SELECT 2, recorded_at, 'step', concat_ws(' ', step, system), outcome, reason
    FROM steps SEMI JOIN shown_runs USING (run_id)
    WHERE step <> 'drift' OR outcome = 'failed'
    UNION ALL
    SELECT 3, recorded_at, 'drift', subject, kind, concat_ws(' ', message, advice)
    FROM drift SEMI JOIN shown_runs USING (run_id)
    UNION ALL
    SELECT 4, recorded_at, 'file', name, 'refused', message FROM record.refused_files
    UNION ALL
    SELECT 4, min(recorded_at), 'file', file, 'quarantine',
        printf('%d rows. `sitrep quarantine` lists them.', count(*))
    FROM quarantine WHERE NOT file_refused GROUP BY file
    UNION ALL
    SELECT 5, NULL, 'review', 'corrections', 'held',
        printf('%d say what their tables do not bear out. `sitrep review` lists them.', count(*))
    FROM corrections WHERE status = 'held' HAVING count(*) > 0
)
SELECT section, subject, state, detail FROM facts ORDER BY place, time, subject
