-- Tables of a staged log that are faulty in themselves, or are of another type in the lake.
SELECT exercise_id, report_id, fault FROM arriving WHERE fault IS NOT NULL
UNION ALL
SELECT DISTINCT
    exercise_id, report_id,
    'another file has a table with this id, of type ' || held.report_type
        || '; ids may restart only with an exercise_id or a source'
FROM held
JOIN arriving USING (exercise_id, report_id)
WHERE held.report_type <> arriving.report_type
