-- The attempts of the one commentary used for each match, each given to its club.
with
    used as (
        select q.sighting_id, m.match_id, m.season, m.home_team, m.away_team
        from commentary_quality as q
        inner join commentated_matches as m on m.sighting_id = q.sighting_id
        where q.is_used
    )

select
    used.match_id,
    a.sequence,
    used.season,
    s.venue,
    if(s.venue = 'home', used.home_team, used.away_team) as team,
    a.* exclude (sighting_id, sequence, club, attempt_type),
    -- The printed table has a row for free kicks, though only goals and misses are called so.
    case
        when settings.xg_table = 'as_printed' and a.situation = 'free_kick' and not a.is_penalty
        then 'free_kick'
        else a.attempt_type
    end as attempt_type,
    a.sighting_id
from parsed_attempts as a
inner join used on used.sighting_id = a.sighting_id
inner join commentary_sides as s on s.sighting_id = a.sighting_id and s.club = a.club
cross join settings
