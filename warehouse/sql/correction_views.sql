-- The views of corrections. They follow views.sql, and keep its rules.

CREATE VIEW corrections AS
SELECT
    run_id, recorded_at, correction_id, source, exercise_id, report_id, model_id, draft, correction,
    status, reason
FROM record.corrections
WHERE correction_id IN (
    SELECT correction_id FROM record.corrections SEMI JOIN record.live_files USING (file_id)
)
QUALIFY row_number() OVER (PARTITION BY correction_id ORDER BY seq DESC) = 1;
