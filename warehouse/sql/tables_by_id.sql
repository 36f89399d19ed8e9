-- The live tables whose report_id is `asked` for, and when each came.
SELECT s.source, s.exercise_id, s.report_id, min(f.seq) AS came
FROM record.splits AS s
JOIN record.files AS f USING (file_id)
SEMI JOIN asked USING (report_id)
GROUP BY ALL
HAVING bool_or(f.seq IN (SELECT seq FROM record.live_files))
