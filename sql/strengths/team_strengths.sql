-- Each club's rolling strengths in its own division, from the matches before each day. Its
-- strengths in other divisions, which let any two clubs be priced, are in `strengths_elsewhere`.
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
    commentary_share,
    mean_home_xg,
    mean_away_xg
from rolling_strengths
where is_own_division
