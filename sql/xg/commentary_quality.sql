-- Each commentary held against its match's score and official shot totals. A bad one is set aside
-- with its reason, and of several good ones the best is used.
-- key: sighting_id
with
    counts as (
        select
            a.sighting_id,
            count(*) as attempts,
            count(*) filter (not a.is_goal) as failed_attempts,
            count(*) filter (a.attempt_type is null) as untyped_attempts,
            count(*) filter (a.is_goal and not a.is_extra_time and s.venue = 'home') as home_goals,
            count(*) filter (a.is_goal and not a.is_extra_time and s.venue = 'away') as away_goals,
            min(coalesce(a.club, 'no club')) filter (s.venue is null) as unplaced_club
        from parsed_attempts as a
        left join commentary_sides as s on s.sighting_id = a.sighting_id and s.club = a.club
        group by a.sighting_id
    ),

    own_goal_counts as (
        select
            sighting_id,
            count(*) filter (scoring_side = 'home') as home_goals,
            count(*) filter (scoring_side = 'away') as away_goals
        from parsed_own_goals
        where not is_extra_time
        group by sighting_id
    ),

    compared as (
        select
            r.*,
            coalesce(counts.attempts, 0) as attempts,
            coalesce(counts.failed_attempts, 0) as failed_attempts,
            counts.untyped_attempts,
            counts.unplaced_club,
            (coalesce(counts.home_goals, 0) + coalesce(own_goal_counts.home_goals, 0))
            || '-'
            || (coalesce(counts.away_goals, 0) + coalesce(own_goal_counts.away_goals, 0))
            as commentary_score
        from commentated_matches as r
        left join counts on counts.sighting_id = r.sighting_id
        left join own_goal_counts on own_goal_counts.sighting_id = r.sighting_id
        where r.status is distinct from 'postponed'
    ),

    judged as (
        select
            *,
            case
                when status = 'abandoned' then 'abandoned'
                when score is null then 'no_result'
                when status is distinct from 'played' and not is_on_the_day then 'another_day'
                when status in ('in_play', 'scheduled') and attempts is distinct from official_shots
                then 'unfinished'
                when failed_attempts = 0 and attempts is distinct from official_shots
                then 'goals_only'
                when unplaced_club is not null then 'unknown_club'
                when commentary_score != score then 'goals_differ'
                when untyped_attempts > attempts / 2 then 'no_locations'
                -- Without its closing line, only a near count shows that a commentary is whole.
                when
                    abs(attempts - official_shots)
                    > greatest(2, official_shots * if(status = 'played', 0.4, 0.15))
                then 'shots_differ'
            end as fault
        from compared
    )

select
    sighting_id,
    match_id,
    competition,
    source,
    attempts,
    official_shots,
    commentary_score,
    score,
    fault,
    case fault
        when 'abandoned' then 'the match was abandoned'
        when 'no_result' then 'the match has no result yet'
        when 'another_day' then 'it is from another day than the match'
        when 'unfinished' then 'it stops before full time'
        when 'goals_only'
        then if(
            attempts = 0,
            'no line is an attempt, in the wording that xgbet reads',
            'it has only goals and cards'
        )
        when 'unknown_club'
        then format(
            '''{0}'' is neither side. Add to aliases.csv: {1},{0},<football-data''s name>',
            unplaced_club,
            country
        )
        when 'goals_differ'
        then format('its goals make {}, but the score is {}', commentary_score, score)
        when 'no_locations' then 'most of its attempts give no location'
        when 'shots_differ'
        then format('it has {} attempts, but the official total is {}', attempts, official_shots)
    end as reason,
    fault is null
    and row_number() over (
        partition by match_id, fault
        order by
            status is distinct from 'played',
            case when status is distinct from 'played' then attempts end desc,
            list_position((select settings.commentary from settings), source) nulls last,
            copy desc,
            sighting_id
    ) = 1 as is_used
from judged
