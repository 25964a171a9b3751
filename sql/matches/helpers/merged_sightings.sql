-- One source's sighting of one match, from all its copies. A final account beats a
-- provisional one, an exact date an estimated one, and a later copy or row an earlier one. A
-- blank never replaces a value.
with
    repeated as (select source, source_id from sighting_copies group by all having count(*) > 1),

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
        from sighting_copies
        semi join repeated using (source, source_id)
    ),

    merged as (
        select
            source,
            source_id,
            arg_max(columns('^(competition|season|stage|match_date|days_late|kickoff)$'), trust),
            arg_max(columns('^(status|is_awarded)$'), trust),
            coalesce(arg_max(home_name, trust), arg_max(home_text_name, trust)) as home_name,
            coalesce(arg_max(away_name, trust), arg_max(away_text_name, trust)) as away_name,
            arg_max(columns('_(text_name|goals|shots|on_target|corners|reds|provider_xg)$'), trust),
            min(copy) as first_copy,
            max(copy) as last_copy,
            max(copy) filter (match_date >= known_at::date) as last_copy_ahead,
            min(known_at) as first_known_at,
            max(known_at) as last_known_at,
            arg_max(document, trust) as document
        from ranked
        group by source, source_id
        union all by name
        -- Most sightings have one copy, and need no merging.
        select
            source,
            source_id,
            columns('^(competition|season|stage|match_date|days_late|kickoff|status|is_awarded)$'),
            coalesce(home_name, home_text_name) as home_name,
            coalesce(away_name, away_text_name) as away_name,
            columns('_(text_name|goals|shots|on_target|corners|reds|provider_xg)$'),
            copy as first_copy,
            copy as last_copy,
            if(match_date >= known_at::date, copy, null) as last_copy_ahead,
            known_at as first_known_at,
            known_at as last_known_at,
            document
        from sighting_copies
        anti join repeated using (source, source_id)
    ),

    -- Only an extra league's results name their season, which can overrun or change its calendar.
    -- Any other sighting takes the season of the nearest result within a week.
    named_seasons as (
        select
            competition,
            match_date + shift::integer as match_date,
            arg_min(season, (abs(shift), shift, season)) as named_season
        from (from merged where source = 'football-data')
        semi join (from competitions where is_extra) using (competition)
        cross join range(-7, 8) as shifts (shift)
        group by 1, 2
    )

select
    merged.* replace (
        if(source = 'football-data', season, coalesce(named_season, season)) as season
    )
from merged
left join named_seasons using (competition, match_date)
