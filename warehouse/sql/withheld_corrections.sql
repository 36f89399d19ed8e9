SELECT source, exercise_id, report_id, correction FROM corrections WHERE status IN ('held', 'refused')
