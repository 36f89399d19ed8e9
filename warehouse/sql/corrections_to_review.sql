-- Each correction, with the one that now stands for its table.
SELECT c.*, standing.correction AS standing, standing.author AS standing_author
FROM corrections AS c
LEFT JOIN (
    FROM corrections
    WHERE status IN ('taken', 'accepted')
    QUALIFY row_number() OVER (
        PARTITION BY source, exercise_id, report_id ORDER BY recorded_at DESC, correction_id
    ) = 1
) AS standing USING (source, exercise_id, report_id)
ORDER BY c.source, c.exercise_id, c.report_id, c.written_at, c.recorded_at, c.correction_id
