-- Each report that a live file gives, and since when that file has given it. A log that is saved
-- again with its old reports must not undo a later correction.
SELECT
    kind, rank, coalesce(nullif(given.source, ''), versions.source) AS source,
    exercise_id, report_id, report, correction_id, based_on, follows, author, written_at, decision,
    min(versions.seq) AS since,
    min(sitrep_line) FILTER (versions.live) AS line,
    any_value(sitrep_file) FILTER (versions.live) AS file_id
FROM given
JOIN versions ON versions.file_id = given.sitrep_file
WHERE report <> ''
GROUP BY ALL
HAVING bool_or(versions.live)
ORDER BY rank, line
