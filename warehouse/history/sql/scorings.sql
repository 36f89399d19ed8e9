-- The runs that scored each system: on test, or on dev while there was no test example.
SELECT
    system, run_id, min(recorded_at) AS time, split, max(eval_set_id) AS eval_set_id, max(n) AS n,
    coalesce(bool_or(synthetic), false) AS synthetic
FROM metric_history
WHERE split IN ('test', 'dev') AND slice = 'all'
GROUP BY system, run_id, split
QUALIFY row_number() OVER (PARTITION BY system, run_id ORDER BY split = 'test' DESC) = 1
ORDER BY system DESC, time
