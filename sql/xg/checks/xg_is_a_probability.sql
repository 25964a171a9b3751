-- Every attempt's xG is between zero and one.
-- table: attempts
select match_id, sequence, xg from attempts where (xg between 0 and 1) is not true
