-- What is wrong, and what to do. These views follow views.sql, and keep its rules.
-- They read the clock when they are asked, so a schedule that stops shows with nothing running.

-- Each failed step, and each run that broke outside a step. A crash has the last step that ended.
CREATE VIEW failures AS
WITH
broken AS (
    SELECT run_id, recorded_at, 'failed' AS status, step, system, reason
    FROM record.steps
    WHERE outcome = 'failed' AND run_id NOT IN (SELECT run_id FROM runs WHERE status = 'completed')
    UNION ALL
    SELECT r.run_id, coalesce(r.finished_at, s.recorded_at, r.started_at), r.status, s.step, s.system, r.message
    FROM runs AS r
    LEFT JOIN (
        FROM record.steps QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY seq DESC) = 1
    ) AS s ON s.run_id = r.run_id AND r.status = 'crashed'
    WHERE r.status = 'crashed' OR (
        r.status = 'failed'
        AND r.run_id NOT IN (SELECT run_id FROM record.steps WHERE outcome = 'failed')
    )
)
SELECT
    run_id, r.started_at, b.recorded_at, r.flow, b.status, b.step, b.system, b.reason,
    CASE
        WHEN b.status = 'crashed' THEN 'Nothing was lost, and the next run takes up its work.'
        WHEN b.reason LIKE '%disk is full%' THEN 'Free some space, then run again.'
        WHEN b.reason LIKE '%of the pool%' THEN 'Start a worker for that pool, then run again.'
        WHEN b.reason LIKE '%damaged%' OR b.reason LIKE '%is gone%'
            THEN 'See what is damaged, restore or replace it, then run again.'
        WHEN b.step = 'ingest' OR r.flow = 'ingest'
            THEN 'Mend the file, or its source in sitrep.toml, then run again.'
        ELSE 'Mend the cause, then run again.'
    END AS advice,
    CASE
        WHEN b.status = 'crashed' THEN 'sitrep run'
        WHEN b.reason LIKE '%disk is full%' THEN 'sitrep gc --keep 1'
        WHEN b.reason LIKE '%of the pool%' OR b.reason LIKE '%damaged%' OR b.reason LIKE '%is gone%'
            THEN 'sitrep doctor'
        WHEN b.step = 'ingest' OR r.flow = 'ingest' THEN 'sitrep quarantine'
        WHEN b.system IS NOT NULL THEN 'sitrep run --only ' || b.system
        ELSE 'sitrep run'
    END AS command
FROM broken AS b JOIN runs AS r USING (run_id);

-- The briefing is written before its night ends, so a night is `good` once it has written its
-- reports with no failure. `scope` lists the systems that it was limited to.
CREATE VIEW record.nights AS
SELECT
    run_id, started_at, status, coalesce(heard_at, started_at) AS heard_at, scope,
    status = 'completed' OR (status = 'running' AND coalesce(wrote AND NOT failed, false)) AS good,
    row_number() OVER (ORDER BY seq DESC) AS nights_ago
FROM main.runs
JOIN (SELECT run_id, min(seq) AS seq, max(scope) AS scope FROM record.runs GROUP BY run_id) USING (run_id)
LEFT JOIN (
    SELECT
        run_id, max(recorded_at) AS heard_at, bool_or(step = 'write') AS wrote,
        bool_or(outcome = 'failed') AS failed
    FROM record.steps
    GROUP BY run_id
) USING (run_id)
WHERE flow = 'nightly';

-- A night's failure stands until a later night gets past it. Other flows do not make up for it.
CREATE VIEW record.open_failures AS
SELECT f.*, n.nights_ago
FROM main.failures AS f JOIN record.nights AS n USING (run_id)
WHERE NOT EXISTS (
    FROM record.nights AS later
    WHERE later.nights_ago < n.nights_ago AND later.good AND (
        later.scope IS NULL OR f.system IS NULL OR f.status = 'crashed'
        OR contains(later.scope, f.system)
    )
)
AND NOT EXISTS (
    FROM record.nights AS later JOIN record.steps AS s USING (run_id)
    WHERE later.nights_ago < n.nights_ago AND f.status = 'failed' AND s.step = f.step
        AND s.system IS NOT DISTINCT FROM f.system
        AND s.reason NOT LIKE 'Ingest failed%'
        AND NOT EXISTS (
            FROM record.steps AS again
            WHERE again.run_id = s.run_id AND again.step = s.step AND again.outcome = 'failed'
                AND again.system IS NOT DISTINCT FROM s.system
        )
)
AND (f.status = 'failed' OR NOT EXISTS (
    FROM record.nights AS later WHERE later.nights_ago < n.nights_ago AND later.status = 'failed'
));

-- What the records alone show. sitrep sets `clock`, so that it and these views read one clock.
CREATE VIEW record.findings AS
WITH
limits AS (
    SELECT
        epoch(coalesce(getvariable('clock')::TIMESTAMPTZ, now())) AS clock,
        3600 * coalesce(arg_max(night_hours, seq), 36) AS night,
        86400 * coalesce(arg_max(feed_days, seq), 4) AS feed
    FROM record.observations
),
last_night AS (
    SELECT *, night > 0 AND clock - epoch(heard_at) > night AS overdue
    FROM record.nights, limits
    WHERE nights_ago = 1
),
last_good AS (
    SELECT coalesce(max(started_at) FILTER (good), min(started_at)) AS since FROM record.nights
),
last_log AS (
    SELECT max(since) AS since
    FROM (
        SELECT min(recorded_at) AS since FROM record.files
        WHERE kind = 'logs' AND status = 'ingested'
        GROUP BY file_id
    )
),
standing AS (
    FROM record.releases QUALIFY row_number() OVER (PARTITION BY system ORDER BY seq DESC) = 1
),
retracted AS (
    SELECT file_id, arg_max(name, seq) AS name, max(recorded_at) AS since
    FROM record.files
    WHERE status IN ('ingested', 'retracted')
    GROUP BY file_id
    HAVING arg_max(status, seq) = 'retracted'
),
broken AS (
    SELECT
        'problem' AS level, status,
        CASE WHEN status = 'failed' THEN concat_ws(' ', step, system) ELSE '' END AS subject,
        min(recorded_at) AS since, count(DISTINCT run_id) AS times,
        arg_max(reason, recorded_at) AS reason, arg_max(advice, recorded_at) AS advice,
        arg_max(command, recorded_at) AS command,
        arg_max(concat_ws(' ', step, system), recorded_at) AS step
    FROM record.open_failures
    GROUP BY 2, 3
    UNION ALL
    SELECT
        'warning', status, concat_ws(' ', step, system), recorded_at, 1, reason, advice, command,
        concat_ws(' ', step, system)
    FROM main.failures
    WHERE flow <> 'nightly' AND status = 'failed' AND step IS NOT NULL
        AND run_id IN (SELECT arg_max(run_id, started_at) FROM main.runs GROUP BY flow)
        AND started_at > ALL (SELECT started_at FROM record.nights)
)
SELECT
    level, status AS kind, subject, since, times::DOUBLE AS amount, reason AS detail,
    CASE
        WHEN status = 'crashed' AND step = '' THEN 'A night died before any step ended'
        WHEN status = 'crashed' THEN 'A night died after the step ' || step
        WHEN step = '' THEN 'A night failed'
        ELSE 'The step ' || step || ' failed'
    END
    || CASE WHEN times > 1 THEN ' (' || times || ' nights). ' ELSE '. ' END
    || coalesce(reason, '') AS message,
    advice, command
FROM broken
UNION ALL
SELECT
    'problem', 'stopped', '', started_at, floor((clock - epoch(started_at)) / 3600), '',
    'No night has started for ' || CASE
        WHEN clock - epoch(started_at) < 2 * 86400
            THEN floor((clock - epoch(started_at)) / 3600)::BIGINT || ' hours.'
        ELSE floor((clock - epoch(started_at)) / 86400)::BIGINT || ' days.'
    END,
    'The schedule or its worker has stopped. Start them again.', 'sitrep up'
FROM last_night
WHERE overdue AND status <> 'running'
UNION ALL
SELECT
    'problem', 'stuck', '', heard_at, floor((clock - epoch(heard_at)) / 3600), '',
    'A night has ended no step for ' || floor((clock - epoch(heard_at)) / 3600)::BIGINT || ' hours.',
    'It has died or it hangs. If its process still runs, end that.', 'sitrep status'
FROM last_night
WHERE overdue AND status = 'running'
UNION ALL
SELECT
    'warning', 'stale', '', since, floor((clock - epoch(since)) / 3600), '',
    'No night has completed for ' || floor((clock - epoch(since)) / 3600)::BIGINT
        || ' hours, so the models may be stale.',
    'Mend what the nights fail on, then run again.', 'sitrep run'
FROM last_good, last_night
WHERE night > 0 AND clock - epoch(since) > night AND NOT overdue
    AND EXISTS (FROM record.open_failures)
UNION ALL
SELECT
    'warning', 'no_night', '', NULL, NULL, '', 'No night has run yet.',
    'Put logs into inbox/logs, and run one.', 'sitrep run'
WHERE NOT EXISTS (FROM record.nights)
UNION ALL
-- Counted up to the last night: while none runs, nobody has looked into the inbox.
SELECT
    'problem', 'silent_feed', '', since, floor((epoch(started_at) - epoch(since)) / 86400), '',
    'The last night found no log newer than '
        || floor((epoch(started_at) - epoch(since)) / 86400)::BIGINT || ' days.',
    'Check what copies logs into inbox/logs. For a planned pause, raise health.feed_days.',
    'sitrep run'
FROM last_log, last_night
WHERE feed > 0 AND epoch(started_at) - epoch(since) > feed
UNION ALL
SELECT
    'problem', 'retracted_champion', system, max(since), NULL, model_id,
    'The champion ' || model_id || ' learned from the retracted file ' || min(name) || '.',
    'The next night trains another afresh. Release that with `sitrep promote`.',
    'sitrep run --only ' || system
FROM (
    SELECT system, model_id, unnest(learned_from) AS file_id
    FROM record.models SEMI JOIN main.champions USING (model_id)
)
JOIN retracted USING (file_id)
GROUP BY system, model_id
UNION ALL
SELECT
    'warning', 'pinned', system,
    (SELECT max(recorded_at) FROM record.releases AS r
     WHERE r.system = standing.system AND r.decision IN ('pin', 'rollback')),
    NULL, coalesce(champion_id, ''),
    'The ' || system || ' is pinned to ' || coalesce(champion_id, 'its baseline')
        || ', so no better model is released.',
    'Free it once the cause is mended.', 'sitrep unpin ' || system
FROM standing
WHERE pinned
UNION ALL
SELECT
    'warning', 'refused_file', name, recorded_at, NULL, message,
    'The file ' || name || ' was refused. ' || coalesce(message, ''),
    'Put a mended file in its place, or strike it off.',
    'sitrep retract ''' || replace(name, '''', '''\''''') || ''''
FROM record.refused_files
UNION ALL
SELECT
    'warning', 'quarantined', '', min(recorded_at), count(*), '',
    'Rows in quarantine: ' || count(*) || '. Their tables lack them.',
    'Export them, mend them, and put the sheets into the inbox.', 'sitrep quarantine --out mend'
FROM main.quarantine
WHERE NOT file_refused AND reason NOT LIKE '%, not of data%'
HAVING count(*) > 0
UNION ALL
SELECT
    'warning', 'held', '', min(recorded_at), count(*), '',
    'Corrections that wait for a person: ' || count(*) || '.',
    'Accept or refuse each.', 'sitrep review'
FROM main.corrections
WHERE status IN ('held', 'clashing', 'unmatched', 'unreadable')
HAVING count(*) > 0;

-- With what sitrep last saw on the disk. No row means that all is well.
CREATE VIEW health AS
FROM (
    FROM record.findings
    UNION ALL
    SELECT
        one.level, one.kind, one.subject, one.since, one.amount, one.detail, one.message,
        one.advice, one.command
    FROM (
        SELECT unnest(findings) AS one
        FROM (FROM record.observations ORDER BY seq DESC LIMIT 1)
    )
)
ORDER BY level, since, kind, subject;
