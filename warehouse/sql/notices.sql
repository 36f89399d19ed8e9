-- What the briefing's banner says beside the findings of health: this run's failed steps, and each
-- new file that was refused or lost rows.
SELECT
    'failed' AS kind, concat_ws(' ', step, system) AS subject, reason AS detail,
    'sitrep status' AS command, []::VARCHAR[][] AS reports, 0 AS count
FROM steps
WHERE outcome = 'failed' AND run_id = $run_id
UNION ALL
SELECT 'refused_file', name, message, 'sitrep quarantine', [], 0
FROM record.refused_files
WHERE seq > $since
UNION ALL
SELECT
    'quarantined', file, 'Line ' || min(line) || ': ' || arg_min(reason, line),
    'sitrep quarantine --out mend',
    coalesce(
        list_sort(
            list(DISTINCT [source, exercise_id, report_id])
            FILTER (report_id <> '' AND exercise_id IS NOT NULL)
        )[:8],
        []
    ),
    count(*)
FROM quarantine
WHERE kind = 'logs' AND file_id IN (SELECT file_id FROM record.live_files WHERE seq > $since)
GROUP BY file
ORDER BY kind, subject, detail
