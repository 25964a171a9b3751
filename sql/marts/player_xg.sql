-- Each player's attempts, goals and xG in a season, from the matches that have commentary.
-- group: xg
-- key: competition, season, team, player
select
    m.competition,
    m.season,
    a.team,
    a.player,
    count(*) as attempts,
    count(*) filter (a.is_goal) as goals,
    round(sum(a.xg), 8) as xg,
    round(coalesce(sum(a.xg) filter (not a.is_penalty), 0), 8) as non_penalty_xg
from attempts as a
inner join matches as m on m.match_id = a.match_id
where a.player is not null
group by m.competition, m.season, a.team, a.player
