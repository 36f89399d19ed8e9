-- The split and the files of each table that has a report.
SELECT
    source, exercise_id, example_id AS report_id, group_id, coalesce(half, split) AS part, files
FROM splits
JOIN (
    SELECT source, exercise_id, report_id AS example_id, list(file_id ORDER BY file_id) AS files
    FROM record.splits
    SEMI JOIN record.live_files USING (file_id)
    SEMI JOIN labelled USING (source, exercise_id, report_id)
    GROUP BY ALL
) USING (source, exercise_id, example_id)
ORDER BY source, exercise_id, report_id
