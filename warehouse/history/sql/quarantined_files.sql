SELECT
    max(recorded_at) AS recorded_at, file, file_refused, count(*) AS rows, min(line) AS line,
    arg_min(reason, line) AS reason, count(*) OVER () AS total
FROM quarantine
GROUP BY file, file_refused
ORDER BY recorded_at DESC, file
LIMIT $count
