-- Every attempt, with its xG from its season's calibration table. One with no location takes the
-- average of all attempts but penalties. The richer model's xG stands beside it.
-- group: xg
-- key: match_id, sequence
with
    average as (
        select season, sum(goals) / sum(attempts) as xg
        from xg_calibration
        where attempt_type != 'penalty'
        group by season
    )

select
    a.match_id,
    a.sequence,
    a.season,
    a.venue,
    a.team,
    a.player,
    a.minute,
    a.added_minute,
    a.is_extra_time,
    a.outcome,
    a.body_part,
    a.location,
    a.placement,
    a.situation,
    a.assister,
    a.assist_kind,
    a.preceded_by,
    a.goal_lead,
    a.is_goal,
    a.is_penalty,
    a.attempt_type,
    coalesce(c.xg, average.xg) as xg,
    modelled.model_xg,
    a.sighting_id
from match_attempts as a
inner join average on average.season = a.season
inner join
    modelled_attempts as modelled
    on modelled.match_id = a.match_id
    and modelled.sequence = a.sequence
left join xg_calibration as c on c.season = a.season and c.attempt_type = a.attempt_type
order by a.match_id, a.sequence
