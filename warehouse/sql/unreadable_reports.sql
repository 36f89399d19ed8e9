-- The lines of files of reports that the reader set aside, where they may have been corrections.
SELECT file, file_id, line, reason, cells, source, exercise_id, report_id
FROM quarantine
WHERE kind = 'reports' AND len(cells) > 0 AND file_id IN (
    SELECT file_id FROM record.files
    WHERE list_contains(header, 'based_on') OR seq > (SELECT min(seq) FROM record.drafts)
)
ORDER BY recorded_at, file, line
