-- Where pairings do not repeat, a club hosts another once in a league season.
-- table: matches
-- severity: warn
select list(m.match_id order by m.match_id) as match_ids
from matches as m
inner join competitions as c on c.competition = m.competition
where m.stage = 'league' and not c.pairings_repeat
group by m.competition, m.season, m.home_team, m.away_team
having count(*) > 1
