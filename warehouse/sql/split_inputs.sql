-- What the splitter needs to know of the `arriving` tables and of those `stored` before.

-- A file that has moved to another source takes its splits along.
CREATE VIEW earlier AS
SELECT *, false AS has_moved FROM stored
UNION ALL
SELECT stored.* REPLACE (moved.source AS source), true FROM stored JOIN moved USING (file_id);

-- Stored tables are many and arriving ones few, so only the matches are kept.
CREATE TABLE known AS
SELECT
    source, exercise_id, report_id,
    arg_max(
        {'given': given, 'part': part, 'whole': whole, 'has_moved': has_moved},
        seq + if(given = '', 0, 1::BIGINT << 62)
    ) AS was
FROM earlier
SEMI JOIN arriving USING (source, exercise_id, report_id)
GROUP BY ALL;

-- A table that a mended reader has given a new id takes the part of the one that held its rows.
-- If several did, train comes first, so that no test table holds what a model has learned from.
INSERT INTO known
SELECT
    new.source, new.exercise_id, new.report_id,
    arg_max(
        {'given': given, 'part': part, 'whole': whole, 'has_moved': false},
        (part = 'train', part = 'dev', seq, part)
    )
FROM (FROM forebears ANTI JOIN known USING (source, exercise_id, report_id)) AS new
JOIN earlier
    ON earlier.source = new.source
    AND earlier.exercise_id = former_exercise_id
    AND earlier.report_id = former_report_id
GROUP BY ALL;

-- A table keeps its stored part, unless its file now names another split.
CREATE VIEW matched AS
SELECT
    arriving.*,
    hash(source, exercise_id, report_id) >> 1 AS lot,
    if(given IN ('', was.given, if(was.part IN ('gate', 'audit'), 'test', was.part)), was, NULL)
        AS kept
FROM arriving
LEFT JOIN known USING (source, exercise_id, report_id);

CREATE TABLE held AS
SELECT source, exercise_id, report_type, given, part, whole, count(*) AS n
FROM earlier
WHERE fresh
GROUP BY ALL;

CREATE TABLE wanted AS
SELECT source, exercise_id, report_type, given, count(*) AS n
FROM matched
WHERE kept IS NULL
GROUP BY ALL;
