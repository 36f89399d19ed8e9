SELECT *, count(*) OVER () AS total FROM releases ORDER BY decided_at DESC LIMIT $count
