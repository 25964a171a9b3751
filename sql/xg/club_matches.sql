-- One row a club a played match, with its points on the pitch and its expected points.
with
    sides as (
        select
            m.match_id,
            v.venue,
            m.country,
            m.competition,
            m.tier,
            m.season,
            m.stage,
            m.match_date,
            if(v.venue = 'home', m.home_team, m.away_team) as team,
            if(v.venue = 'home', m.away_team, m.home_team) as opponent,
            if(v.venue = 'home', m.home_goals, m.away_goals) as goals_for,
            if(v.venue = 'home', m.away_goals, m.home_goals) as goals_against,
            if(v.venue = 'home', x.home_xg, x.away_xg) as xgf,
            if(v.venue = 'home', x.away_xg, x.home_xg) as xga,
            x.xg_source
        from played_matches as m
        inner join match_xg as x on x.match_id = m.match_id
        cross join (values ('home'), ('away')) as v(venue)
    )

select
    sides.*,
    case
        when sides.goals_for > sides.goals_against then 3
        when sides.goals_for = sides.goals_against then 1
        else 0
    end as points,
    bands.xpts,
    exact_xpts.exact_xpts
from sides
-- Rounded so that floating point cannot carry a difference over the edge of its band.
inner join xpts_bands as bands
    on round(sides.xgf - sides.xga, 9) > coalesce(bands.xg_difference_above, -1000)
    and round(sides.xgf - sides.xga, 9) <= coalesce(bands.xg_difference_up_to, 1000)
left join exact_xpts on exact_xpts.match_id = sides.match_id and exact_xpts.venue = sides.venue
