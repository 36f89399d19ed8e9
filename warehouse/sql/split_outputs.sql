-- Each arriving table's part: the stored one, its exercise's, or the one that its lot falls in.
SELECT
    file_id, source, exercise_id, report_id, report_type, given,
    coalesce(
        kept.part,
        whole_exercises.part,
        CASE
            WHEN lot < dev_from THEN 'train'
            WHEN lot < gate_from THEN 'dev'
            WHEN lot < audit_from THEN 'gate'
            ELSE 'audit'
        END
    ) AS part,
    coalesce(kept.whole, whole_exercises.part IS NOT NULL) AS whole,
    coalesce(kept.has_moved, true) AS fresh
FROM matched
LEFT JOIN whole_exercises USING (source, exercise_id, given)
LEFT JOIN cuts USING (report_type, given)
