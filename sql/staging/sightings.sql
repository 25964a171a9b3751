-- One source's best account of one match, from all its copies. A final account beats a
-- provisional one, an exact date an estimated one, and a later copy or row an earlier one. A
-- blank never replaces a value.
-- group: matches
-- key: source, source_id
with
    ranked as (
        select
            *,
            row_number() over (
                order by
                    coalesce(status in ('played', 'abandoned'), false),
                    days_late = 0,
                    copy,
                    sighting_id
            ) as trust
        from reports
    )

select
    source,
    source_id,
    arg_max(competition, trust) as competition,
    arg_max(season, trust) as season,
    arg_max(stage, trust) as stage,
    arg_max(status, trust) as status,
    arg_max(match_date, trust) as match_date,
    arg_max(days_late, trust) as days_late,
    arg_max(kickoff, trust) as kickoff,
    coalesce(arg_max(home_name, trust), arg_max(home_text_name, trust)) as home_name,
    coalesce(arg_max(away_name, trust), arg_max(away_text_name, trust)) as away_name,
    arg_max(home_text_name, trust) as home_text_name,
    arg_max(away_text_name, trust) as away_text_name,
    arg_max(home_goals, trust) as home_goals,
    arg_max(away_goals, trust) as away_goals,
    arg_max(home_half_time_goals, trust) as home_half_time_goals,
    arg_max(away_half_time_goals, trust) as away_half_time_goals,
    arg_max(home_shots, trust) as home_shots,
    arg_max(away_shots, trust) as away_shots,
    arg_max(home_on_target, trust) as home_on_target,
    arg_max(away_on_target, trust) as away_on_target,
    arg_max(home_corners, trust) as home_corners,
    arg_max(away_corners, trust) as away_corners,
    arg_max(home_reds, trust) as home_reds,
    arg_max(away_reds, trust) as away_reds,
    arg_max(home_provider_xg, trust) as home_provider_xg,
    arg_max(away_provider_xg, trust) as away_provider_xg,
    min(copy) as first_copy,
    max(copy) as last_copy,
    max(copy) filter (match_date >= known_at::date) as last_copy_ahead,
    min(known_at) as first_known_at,
    arg_max(document, trust) as document
from ranked
group by source, source_id
