-- Up to $most tables that are due, with their files and whether rows of theirs are in quarantine.
SELECT
    source, exercise_id, report_id,
    list(file_id ORDER BY file_id) AS files,
    (source, exercise_id, report_id) IN (
        SELECT (source, exercise_id, report_id)
        FROM quarantine
        WHERE kind = 'logs' AND NOT file_refused AND report_id IS NOT NULL
    ) AS incomplete
FROM unreported
SEMI JOIN (FROM due ORDER BY drafted, came DESC, hash(exercise_id, report_id) LIMIT $most)
    USING (source, exercise_id, report_id)
GROUP BY source, exercise_id, report_id
