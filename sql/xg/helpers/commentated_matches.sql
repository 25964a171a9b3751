-- Each copy of a commentary, with the match that it was joined to.
-- slice: true
select
    c.*,
    s.is_on_the_day,
    s.home_name,
    s.away_name,
    -- Publishers count shots differently, so a publisher's own total comes first.
    coalesce(s.home_shots + s.away_shots, nullif(m.home_shots + m.away_shots, 0)) as official_shots,
    m.match_id,
    m.country,
    m.competition,
    m.season,
    m.home_team,
    m.away_team,
    m.home_goals || '-' || m.away_goals as score
from commentaries as c
inner join sightings as s on s.source = c.source and s.source_id = c.source_id
inner join matches as m on m.match_id = s.match_id
