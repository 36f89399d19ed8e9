-- The champion writer's latest test metrics by slice, and the templates' beside them.
PIVOT (
    SELECT
        if(role = 'baseline', '(templates, all)', slice) AS slice, n, metric, round(value, 1) AS value
    FROM metric_history
    WHERE system = 'writer' AND split = 'test'
        AND (model_id IN (SELECT model_id FROM champions) OR (role = 'baseline' AND slice = 'all'))
    QUALIFY rank() OVER (PARTITION BY system, model_id ORDER BY recorded_at DESC) = 1
)
ON metric IN ('bleu', 'chrf', 'exact', 'proved', 'contradicted', 'omissions')
USING first(value)
ORDER BY slice LIKE '(%', n DESC, slice
