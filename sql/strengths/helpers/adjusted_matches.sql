-- The league matches that can count towards a club's strength in a division and season. One that
-- was played in another division is multiplied by that step's factor.
select
    spells.competition,
    spells.season,
    spells.team,
    m.match_id,
    m.match_date,
    m.venue,
    m.competition as played_in,
    m.opponent,
    m.goals_for,
    m.goals_against,
    m.xg_source,
    f.xgf_factor,
    f.xga_factor,
    m.xgf * coalesce(f.xgf_factor, 1) as xgf,
    m.xga * coalesce(f.xga_factor, 1) as xga
from
    (
        select country, competition, season, team, max(as_of) as last_day
        from rating_days
        group by all
    ) as spells
cross join settings
inner join club_matches as m
    on m.country = spells.country and m.team = spells.team and m.match_date < spells.last_day
    and m.season[:4]::integer >= spells.season[:4]::integer - settings.earlier_seasons
left join division_factors as f
    on f.season = spells.season and f.from_competition = m.competition
    and f.to_competition = spells.competition and f.venue = m.venue
where m.stage = 'league'
