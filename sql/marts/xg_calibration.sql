-- The share of each type of attempt that scores, as it stood when each season began: the
-- published counts plus the attempts of earlier seasons.
-- group: xg
-- key: season, attempt_type
with
    prior as (
        select
            -- Saved and blocked free kicks are not called free kicks, so the printed row flatters.
            if(s.xg_table = 'as_printed', p.attempt_type, p.counted_as) as attempt_type,
            sum(p.attempts * s.prior_weight) as attempts,
            sum(p.goals * s.prior_weight) as goals,
            max(p.xg) filter (s.xg_table = 'as_printed') as printed_xg
        from published_xg as p, settings as s
        group by 1
    ),

    seen as (
        select season, attempt_type, count(*) as attempts, count(*) filter (is_goal) as goals
        from match_attempts, settings
        where settings.xg_table != 'as_printed'
        group by season, attempt_type
    ),

    totals as (
        select
            seasons.season,
            prior.attempt_type,
            prior.printed_xg,
            coalesce(sum(seen.attempts), 0)::bigint as own_attempts,
            coalesce(sum(seen.goals), 0)::bigint as own_goals,
            prior.attempts + own_attempts as attempts,
            prior.goals + own_goals as goals
        from (select distinct season from matches) as seasons
        cross join prior
        left join seen on seen.attempt_type = prior.attempt_type and seen.season < seasons.season
        group by seasons.season, prior.attempt_type, prior.printed_xg, prior.attempts, prior.goals
    )

select
    season,
    attempt_type,
    attempts,
    goals,
    coalesce(printed_xg, goals / attempts) as xg,
    own_attempts as attempts_seen,
    own_goals as goals_seen
from totals
order by season, xg desc, attempt_type
