SELECT source, exercise_id, report_id, seq, model_id, report
FROM record.drafts
SEMI JOIN labelled USING (source, exercise_id, report_id)
ORDER BY seq
