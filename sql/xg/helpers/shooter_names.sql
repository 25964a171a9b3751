-- Each name that a club's commentaries give in a season, with the ids of those who played in every
-- match with a sheet in which he had an attempt.
with
    shots as (
        select distinct match_id, team, season, player as name
        from match_attempts
        where player is not null
    ),

    present as (
        select team, season, name, player_id
        from shots
        inner join appearances using (match_id, team)
        group by team, season, name, player_id
        qualify count(*) = max(count(*)) over (partition by team, season, name)
    )

select team, season, name, coalesce(present.ids, []) as present
from (select distinct team, season, name from shots)
semi join squads using (team, season)
left join (select team, season, name, list(player_id) as ids from present group by all) as present
    using (team, season, name)
