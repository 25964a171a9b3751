-- Each side's xG in normal time, from the best measure that the match has. `club_matches`
-- comes with it, and gives each club's side of each match with its expected points.
-- key: match_id
with
    -- An attempt with no location has no row in the table, and keeps the average that it was given.
    valued as (
        select a.match_id, a.venue, coalesce(c.xg, a.xg) as xg
        from attempts as a
        left join xg_calibration as c on c.season = a.season and c.attempt_type = a.attempt_type
        where not a.is_extra_time
    ),

    from_commentary as (
        select
            q.match_id,
            round(coalesce(sum(a.xg) filter (a.venue = 'home'), 0), 10) as home_xg,
            round(coalesce(sum(a.xg) filter (a.venue = 'away'), 0), 10) as away_xg
        from commentary_quality as q
        left join valued as a on a.match_id = q.match_id
        where q.is_used
        group by q.match_id
    ),

    from_provider as (
        select match_id, home_provider_xg as home_xg, away_provider_xg as away_xg
        from played_matches
        where home_provider_xg + away_provider_xg > 0
    )

select
    m.match_id,
    coalesce(c.home_xg, p.home_xg, s.home_xg, m.home_goals) as home_xg,
    coalesce(c.away_xg, p.away_xg, s.away_xg, m.away_goals) as away_xg,
    case
        when c.match_id is not null then 'commentary'
        when p.match_id is not null then 'provider'
        when s.match_id is not null then 'shots'
        else 'goals'
    end as xg_source,
    zone_xg.* exclude (match_id)
from played_matches as m
left join from_commentary as c on c.match_id = m.match_id
left join from_provider as p on p.match_id = m.match_id
left join shot_xg as s on s.match_id = m.match_id
left join zone_xg on zone_xg.match_id = m.match_id
