-- A system's scores in some runs. Of several seeds, the one that the gate judged is shown.
WITH scored AS (
    FROM metric_history
    WHERE system = $system AND run_id IN (SELECT unnest($runs)) AND split IN ('test', 'dev')
    QUALIFY rank() OVER (PARTITION BY run_id ORDER BY split = 'test' DESC) = 1
)
SELECT
    run_id, metric, slice, role, model_id, value, coalesce(low, value) AS low, coalesce(high, value) AS high,
    n, eval_set_id, signature
FROM scored
LEFT JOIN (SELECT DISTINCT run_id, model_id, true AS judged FROM releases) USING (run_id, model_id)
WHERE isfinite(value)
QUALIFY row_number() OVER (
    PARTITION BY run_id, metric, slice, role ORDER BY judged NULLS LAST, model_id
) = 1
ORDER BY role = 'baseline', role DESC
