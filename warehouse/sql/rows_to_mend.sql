-- A refused file is left out: none of it is in the lake, so it is mended itself.
SELECT q.file_id, q.file, q.kind, q.line, q.reason, q.cells, f.header
FROM quarantine AS q
JOIN record.live_files AS f USING (file_id)
ORDER BY q.file_id, q.line
