-- Each champion, since when it serves, and its latest scores under whichever role. Where a system
-- has none, its learned baseline serves, and stands here with the baseline's scores.
WITH
standing AS (
    FROM record.releases QUALIFY row_number() OVER (PARTITION BY system ORDER BY seq DESC) = 1
),
baselines AS (
    FROM record.baselines QUALIFY row_number() OVER (PARTITION BY system ORDER BY seq DESC) = 1
),
serving AS (
    SELECT system, model_id, model_id AS shown_id, pinned, NULL AS learned_at FROM champions
    UNION ALL
    SELECT system, 'baseline', baseline_id, coalesce(pinned, false), baselines.recorded_at
    FROM baselines LEFT JOIN standing USING (system)
    WHERE baseline_id IS NOT NULL AND champion_id IS NULL
),
latest AS (
    FROM metric_history SEMI JOIN serving USING (system, model_id)
    WHERE split IN ('test', 'dev') AND slice = 'all'
    QUALIFY rank() OVER (
        PARTITION BY system, model_id ORDER BY recorded_at DESC, split = 'test' DESC
    ) = 1
),
scores AS (
    SELECT
        system, split, max(n) AS n, bool_or(synthetic) AS synthetic,
        max(eval_set_id) AS eval_set_id, max(recorded_at) AS scored_at,
        list({'metric': metric, 'value': value} ORDER BY metric) AS scores
    FROM latest
    GROUP BY system, split
),
reigns AS (
    SELECT system, max(decided_at) AS decided_at
    FROM releases
    WHERE decision IN ('promote', 'rollback')
    GROUP BY system
)
SELECT
    system, shown_id AS model_id, pinned, greatest(decided_at, learned_at) AS since,
    split, n, synthetic, scores, eval_set_id, scored_at
FROM serving LEFT JOIN reigns USING (system) LEFT JOIN scores USING (system)
ORDER BY system DESC
