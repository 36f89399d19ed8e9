-- Each line of a log that was a row when it was `held`, or is one now that it is `staged` again.
CREATE TABLE lines AS
WITH
    earlier AS (
        SELECT sitrep_line, exercise_id, report_id, hash(*COLUMNS(* EXCLUDE sitrep_file)) AS cells
        FROM held
    ),
    later AS (
        SELECT sitrep_line, exercise_id, report_id, hash(*COLUMNS(* EXCLUDE sitrep_file)) AS cells
        FROM staged
    )
SELECT
    later.exercise_id, later.report_id,
    earlier.exercise_id AS former_exercise_id, earlier.report_id AS former_report_id,
    earlier.cells IS DISTINCT FROM later.cells AS differs,
    sitrep_line
FROM earlier
FULL JOIN later USING (sitrep_line);

CREATE VIEW renamed AS
SELECT DISTINCT exercise_id, report_id, former_exercise_id, former_report_id
FROM lines
WHERE exercise_id <> former_exercise_id OR report_id <> former_report_id;

CREATE VIEW changes AS
SELECT
    count(*) FILTER (report_id IS NULL) AS dropped,
    count(*) FILTER (former_report_id IS NULL) AS added,
    count(*) FILTER (differs AND report_id IS NOT NULL AND former_report_id IS NOT NULL) AS altered,
    (
        SELECT count(DISTINCT (exercise_id, report_id))
        FROM (
            FROM lines JOIN moments USING (sitrep_line)
            WHERE NOT isnan(moment)
            QUALIFY moment < lag(moment) OVER (
                PARTITION BY exercise_id, report_id ORDER BY sitrep_line
            )
        )
    ) AS reordered,
    (SELECT count(DISTINCT (exercise_id, report_id)) FROM renamed) AS renamed
FROM lines;
