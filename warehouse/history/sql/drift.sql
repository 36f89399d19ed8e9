SELECT *, count(*) OVER () AS total FROM drift ORDER BY recorded_at DESC, kind, subject LIMIT $count
