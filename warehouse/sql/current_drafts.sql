SELECT
    source, exercise_id, report_id, report_type, d.model_id, input, report, "values", flags, notes,
    coalesce(statements, []) AS statements, written_by
FROM record.drafts AS d
SEMI JOIN current_drafts USING (source, exercise_id, report_id, seq)
ORDER BY source, exercise_id, report_id
