-- What the briefing's banner says: what failed in the last night or in this run, and what is stale.
WITH
nights AS (FROM runs WHERE flow = 'nightly'),
last_night AS (FROM nights ORDER BY started_at DESC LIMIT 1),
last_good AS (
    SELECT coalesce(max(started_at) FILTER (status = 'completed'), min(started_at)) AS started_at
    FROM nights
),
notices AS (
    SELECT 1 AS place, 'failed' AS kind, concat_ws(' ', step, system) AS subject, reason AS detail
    FROM steps
    WHERE outcome = 'failed' AND run_id IN (SELECT run_id FROM last_night UNION SELECT $run_id)
    UNION ALL
    SELECT 2, 'crashed', '', '' FROM last_night WHERE status = 'crashed'
    UNION ALL
    SELECT 3, 'stale', strftime(timezone($zone, started_at), '%Y-%m-%d'), ''
    FROM last_good
    WHERE started_at < now() - INTERVAL 36 HOUR
        -- A night that is going well so far makes up for those before it.
        AND NOT EXISTS (
            FROM last_night
            WHERE run_id = $run_id AND run_id NOT IN (SELECT run_id FROM steps WHERE outcome = 'failed')
        )
    UNION ALL
    SELECT 4, 'refused_file', name, message FROM record.refused_files WHERE seq > $since
    UNION ALL
    SELECT 5, 'quarantined', sum(quarantined)::VARCHAR, ''
    FROM record.live_files
    WHERE kind = 'logs' AND seq > $since
    HAVING sum(quarantined) > 0
    UNION ALL
    SELECT 6, 'held', count(*)::VARCHAR, '' FROM corrections WHERE status = 'held' HAVING count(*) > 0
)
SELECT kind, subject, detail FROM (SELECT DISTINCT * FROM notices) ORDER BY place, subject, detail
