SELECT decided_at AS time, decision, model_id, reason
FROM releases
WHERE system = $system AND decision IN ('promote', 'rollback')
ORDER BY decided_at
