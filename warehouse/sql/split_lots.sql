-- The lots of the new tables that are split one by one.
SELECT stratum, lot::BIGINT AS lot
FROM matched
JOIN strata USING (report_type, given)
ANTI JOIN whole_exercises USING (source, exercise_id, given)
WHERE kept IS NULL
