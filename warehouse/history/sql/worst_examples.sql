-- The wrong answers in each champion's latest evaluation. Nobody should learn from the audit half,
-- so it stays out.
WITH latest AS (
    SELECT system, model_id, max(recorded_at) AS recorded_at
    FROM predictions SEMI JOIN champions USING (system, model_id)
    GROUP BY ALL
),
answers AS (
    SELECT *, count(*) OVER (PARTITION BY system) AS answered
    FROM predictions SEMI JOIN latest USING (system, model_id, recorded_at)
    WHERE split IN ('dev', 'gate')
)
SELECT
    system, model_id, split, slice, group_id, example_id, score, input, prediction, reference,
    answered, count(*) OVER (PARTITION BY system) AS wrong
FROM answers
WHERE score < 99.999 AND prediction <> reference
QUALIFY row_number() OVER (PARTITION BY system ORDER BY score, group_id, example_id) <= $count
ORDER BY system DESC, score, group_id, example_id
