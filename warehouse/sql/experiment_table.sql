SELECT
    method, slice, metric, avg(value) AS mean, stddev_samp(value) / sqrt(count(*)) AS standard_error,
    count(*) AS seeds, max(n) AS n, max(examples) AS examples, bool_or(synthetic) AS synthetic,
    experiment_id
FROM experiment_trials
WHERE experiment_id = $id AND seed < $seeds AND method IN $methods AND slice IN $slices
GROUP BY experiment_id, method, slice, metric
ORDER BY list_position($slices, slice), list_position($methods, method), metric
