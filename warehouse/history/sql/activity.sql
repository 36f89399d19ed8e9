-- Amounts by local day. A file that is copied or renamed counts once, when its content first came.
WITH
arrivals AS (
    FROM files
    WHERE status IN ('ingested', 'refused')
    QUALIFY row_number() OVER (PARTITION BY file_id ORDER BY recorded_at) = 1
),
events AS (
    SELECT recorded_at AS time, 'taken' AS series, rows AS amount FROM arrivals
    UNION ALL
    SELECT recorded_at, if(status = 'refused', 'in refused files', 'quarantined'), quarantined
    FROM arrivals
    UNION ALL
    SELECT started_at, status, 1 FROM runs
    UNION ALL
    SELECT
        recorded_at,
        CASE kind
            WHEN 'no_fresh_data' THEN 'no fresh data'
            WHEN 'unknown_tokens' THEN 'unknown tokens'
            WHEN 'over_long_tables' THEN 'over-long tables'
            ELSE split_part(kind, '_', 1)
        END,
        if(kind IN ('unknown_tokens', 'over_long_tables'), value, 1)
    FROM drift
)
SELECT time::DATE AS day, series, amount::DOUBLE AS amount FROM events WHERE amount > 0 ORDER BY day
