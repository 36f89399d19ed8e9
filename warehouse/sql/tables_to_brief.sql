-- Up to $most of the wanted tables, those with a draft first, each with its files and latest draft.
WITH
latest AS (
    -- An input is as long as its table, and is only compared.
    FROM (SELECT * EXCLUDE (input), sha256(input) AS input_digest FROM record.drafts)
    SEMI JOIN wanted USING (source, exercise_id, report_id)
    QUALIFY row_number() OVER (PARTITION BY source, exercise_id, report_id ORDER BY seq DESC) = 1
),
chosen AS (
    SELECT DISTINCT source, exercise_id, report_id
    FROM (
        FROM wanted
        LEFT JOIN latest USING (source, exercise_id, report_id)
        ORDER BY latest.seq IS NULL, source, exercise_id, report_id
        LIMIT $most
    )
),
located AS (
    SELECT source, exercise_id, report_id, list(DISTINCT file_id ORDER BY file_id) AS files
    FROM record.splits
    SEMI JOIN record.live_files USING (file_id)
    SEMI JOIN chosen USING (source, exercise_id, report_id)
    GROUP BY ALL
)
SELECT
    source, exercise_id, report_id, located.files, model_id, input_digest, report, "values", flags,
    notes, statements, written_by,
    (source, exercise_id, report_id) IN (
        SELECT (source, exercise_id, report_id)
        FROM quarantine
        WHERE kind = 'logs' AND NOT file_refused AND report_id IS NOT NULL
    ) AS incomplete
FROM located
LEFT JOIN latest USING (source, exercise_id, report_id)
-- Numbers are padded, so that R2 comes before R10.
ORDER BY
    source, exercise_id,
    regexp_replace(
        regexp_replace(report_id, '\d+', repeat('0', 20) || '\0', 'g'), '0*(\d{20,})', '\1', 'g'
    ),
    report_id
