-- Each club's rolling strengths in its own division, from the matches before each day.
-- group: strengths
-- key: country, team, as_of
select
    team,
    country,
    competition,
    season,
    as_of,
    home_attack,
    home_defence,
    away_attack,
    away_defence,
    home_xgf,
    home_xga,
    away_xgf,
    away_xga,
    matches,
    adjusted_matches,
    commentary_share
from division_strengths
where is_member
-- In summer a club that has moved is still among last season's members of its old division.
qualify row_number() over (partition by country, team, as_of order by season desc, competition) = 1
