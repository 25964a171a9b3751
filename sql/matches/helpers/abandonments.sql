-- The days on which a match may have been abandoned, and the score at the time if any source gives
-- it. A commentary is dated only to within days.
with
    abandoned as (
        select *, match_date - days_late as earliest
        from sightings
        where status = 'abandoned' and match_id is not null
    ),

    days as (
        select match_id, earliest as abandoned_from, match_date as abandoned_to
        from abandoned
        qualify
            row_number() over (partition by match_id order by days_late, match_date desc, rank) = 1
    )

select days.*, s.home_goals as abandoned_home_goals, s.away_goals as abandoned_away_goals
from days
left join abandoned as s
    on s.match_id = days.match_id
    and s.earliest <= days.abandoned_to
    and s.match_date >= days.abandoned_from
    and s.home_goals + s.away_goals is not null
-- A listing may come to show an awarded score, so a commentary's is trusted first.
qualify
    row_number() over (
        partition by days.match_id
        order by s.home_text_name is null, s.rank, s.source_id
    ) = 1
