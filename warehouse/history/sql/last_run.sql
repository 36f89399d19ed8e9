SELECT
    *,
    count(*) OVER () AS runs,
    count(*) FILTER (status IN ('failed', 'crashed')) OVER () AS broken
FROM runs
ORDER BY started_at DESC
LIMIT 1
