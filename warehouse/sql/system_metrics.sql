-- The latest test metrics of each champion but the writer, beside the baseline's.
SELECT
    system, max(n) AS n, metric,
    round(max(value) FILTER (role <> 'baseline'), 1) AS champion,
    round(max(value) FILTER (role = 'baseline'), 1) AS baseline
FROM (
    FROM metric_history
    WHERE system <> 'writer' AND split = 'test' AND slice = 'all'
        AND (model_id IN (SELECT model_id FROM champions) OR role = 'baseline')
    QUALIFY rank() OVER (PARTITION BY system, model_id ORDER BY recorded_at DESC) = 1
)
WHERE metric IN ('las', 'sari', 'exact', 'ndcg@10', 'accuracy', 'caught', 'doubted', 'rouge-su4')
GROUP BY system, metric
ORDER BY system, metric
