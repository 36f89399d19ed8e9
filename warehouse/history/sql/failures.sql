-- A failure is `open` while the health still counts it.
SELECT f.*, o.run_id IS NOT NULL AS open, count(*) OVER () AS total
FROM failures AS f
LEFT JOIN record.open_failures AS o USING (run_id, recorded_at)
ORDER BY f.recorded_at DESC
LIMIT $count
