-- The views of corrections. They follow views.sql, and keep its rules.

CREATE VIEW corrections AS
SELECT
    c.run_id, c.recorded_at, correction_id, c.source, exercise_id, report_id, model_id, draft,
    correction, c.status, reason, nullif(author, '') AS author,
    try_cast(written_at AS TIMESTAMPTZ) AS written_at, nullif(based_on, '') AS based_on,
    nullif(other_id, '') AS other_id, nullif(decided_by, '') AS decided_by, f.name AS file
FROM (
    FROM record.corrections
    QUALIFY row_number() OVER (PARTITION BY correction_id ORDER BY seq DESC) = 1
) AS c
JOIN (
    SELECT file_id, min(name) AS name
    FROM (FROM record.live_files UNION ALL FROM record.refused_files)
    GROUP BY file_id
) AS f USING (file_id)
WHERE c.status <> 'withdrawn';
