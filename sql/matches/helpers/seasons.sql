-- The seasons in which each country has a match, played or to come.
-- slice: true
select distinct country, season from matches
