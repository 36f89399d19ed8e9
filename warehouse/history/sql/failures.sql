SELECT *, count(*) OVER () AS total
FROM runs
WHERE status IN ('failed', 'crashed')
ORDER BY started_at DESC
LIMIT $count
