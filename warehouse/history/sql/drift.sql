-- The same finding on several nights stands once, as it was last.
SELECT
    kind, subject, max(recorded_at) AS recorded_at, min(recorded_at) AS first_at,
    count(*) AS times, arg_max(message, recorded_at) AS message, any_value(advice) AS advice,
    count(*) OVER () AS total
FROM drift
GROUP BY kind, subject
ORDER BY recorded_at DESC, kind, subject
LIMIT $count
