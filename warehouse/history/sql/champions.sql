-- Each champion, since when it serves, and its latest scores under whichever role.
WITH
latest AS (
    FROM metric_history SEMI JOIN champions USING (system, model_id)
    WHERE split IN ('test', 'dev') AND slice = 'all'
    QUALIFY rank() OVER (PARTITION BY model_id ORDER BY recorded_at DESC, split = 'test' DESC) = 1
),
scores AS (
    SELECT
        model_id, split, max(n) AS n, bool_or(synthetic) AS synthetic,
        list({'metric': metric, 'value': value} ORDER BY metric) AS scores
    FROM latest
    GROUP BY model_id, split
),
reigns AS (
    SELECT model_id, max(decided_at) AS since
    FROM releases
    WHERE decision IN ('promote', 'rollback')
    GROUP BY model_id
)
FROM champions LEFT JOIN reigns USING (model_id) LEFT JOIN scores USING (model_id)
ORDER BY system DESC
