-- A file's rows that need the same remedy stand once, with the first of them.
SELECT
    max(recorded_at) AS recorded_at, file, file_refused, advice, count(*) AS rows,
    min(line) AS line, arg_min(reason, line) AS reason, count(*) OVER () AS total
FROM quarantine
GROUP BY file, file_refused, advice
ORDER BY recorded_at DESC, file, line
LIMIT $count
