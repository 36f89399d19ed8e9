-- One row for each table of a staged log, with what is wrong with it as a whole, if anything.
-- Enumerations group several times as fast as text.
CREATE TYPE type_name AS ENUM (SELECT name FROM type_names);
CREATE TYPE split_name AS ENUM ('train', 'dev', 'test');

CREATE VIEW indexed AS
SELECT
    exercise_id,
    report_id,
    min(report_type::type_name)::VARCHAR AS report_type,
    coalesce(min(try_cast(split AS split_name))::VARCHAR, '') AS given,
    CASE
        WHEN min(report_type::type_name) <> max(report_type::type_name)
            THEN 'its table has rows of two report types; ids may restart only with an exercise_id'
        WHEN min(try_cast(split AS split_name)) <> max(try_cast(split AS split_name))
            THEN 'its table has rows in two splits'
        WHEN count(*) > getvariable('max_rows')
            THEN 'its table has more than ' || getvariable('max_rows') || ' rows'
    END AS fault
FROM staged
GROUP BY exercise_id, report_id;
