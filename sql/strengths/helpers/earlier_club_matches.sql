-- The club matches from before each country's latest season.
-- slice: true
select c.*
from club_matches as c
inner join (select country, max(season[:4]) as year from seasons group by country) as latest
    on latest.country = c.country and c.season[:4] < latest.year
