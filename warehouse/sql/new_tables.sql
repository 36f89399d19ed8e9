-- The tables that first came after $since, or whose cells have changed since then. One that came
-- with its report is training data and no news.
WITH
drafted AS (
    SELECT
        source, exercise_id, report_id,
        arg_max(input, seq) <> arg_max(input, seq) FILTER (seq <= $since) AS changed
    FROM record.drafts
    GROUP BY ALL
),
news AS (
    SELECT source, exercise_id, report_id FROM record.splits WHERE fresh AND seq > $since
    UNION ALL
    SELECT source, exercise_id, report_id FROM drafted WHERE changed
),
live AS (FROM record.splits SEMI JOIN record.live_files USING (file_id)),
came_with_report AS (FROM labelled ANTI JOIN drafted USING (source, exercise_id, report_id))
SELECT DISTINCT source, exercise_id, report_id
FROM live
SEMI JOIN news USING (source, exercise_id, report_id)
ANTI JOIN came_with_report USING (source, exercise_id, report_id)
