-- Each text that came as a correction, and whether it counts as its table's report.
SELECT source, exercise_id, report_id, correction, bool_or(status IN ('taken', 'accepted')) AS stands
FROM corrections
WHERE draft IS NOT NULL
GROUP BY ALL
