SELECT started_at, status, steps
FROM runs
LEFT JOIN (
    SELECT run_id, string_agg(concat_ws(' ', step, system), ', ' ORDER BY recorded_at) AS steps
    FROM failures
    WHERE step IS NOT NULL
    GROUP BY run_id
) USING (run_id)
WHERE flow = 'nightly'
ORDER BY started_at
