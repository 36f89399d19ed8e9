-- A row for each live table without a report and each file that holds it. The lake may have
-- millions of these, so they are joined and filtered here, and never grouped.
CREATE VIEW unreported AS
SELECT s.source, s.exercise_id, s.report_id, s.file_id, f.seq AS came
FROM (FROM record.splits ANTI JOIN labelled USING (source, exercise_id, report_id)) AS s
JOIN record.live_files AS f USING (file_id);

-- The latest draft of each such table, where the table's files have not changed since.
CREATE TABLE current_drafts AS
SELECT source, exercise_id, report_id, seq, basis
FROM (
    SELECT source, exercise_id, report_id, seq, coalesce(basis, model_id) AS basis, files
    FROM record.drafts
    QUALIFY row_number() OVER (PARTITION BY source, exercise_id, report_id ORDER BY seq DESC) = 1
)
JOIN unreported USING (source, exercise_id, report_id)
GROUP BY source, exercise_id, report_id, seq, basis, files
HAVING count(*) = len(files) AND bool_and(list_contains(files, file_id));

-- Those with no draft come first, then those drafted by another model or template; the newest first in each.
CREATE VIEW due AS
SELECT source, exercise_id, report_id, seq IS NOT NULL AS drafted, came
FROM unreported
LEFT JOIN current_drafts USING (source, exercise_id, report_id)
WHERE seq IS NULL OR basis IS DISTINCT FROM getvariable('basis');
