-- Which side each club named in a commentary's attempts is, however the header spells it.
-- group: xg
-- key: sighting_id, club
with
    named as (select distinct sighting_id, club from parsed_attempts where club is not null),

    placed as (
        select
            named.sighting_id,
            named.club,
            case
                when club_names.club = m.home_team
                then 'home'
                when club_names.club = m.away_team
                then 'away'
                when lower(named.club) in (lower(r.home_text_name), lower(s.home_name))
                then 'home'
                when lower(named.club) in (lower(r.away_text_name), lower(s.away_name))
                then 'away'
            end as venue
        from named
        inner join reports as r on r.sighting_id = named.sighting_id
        inner join sightings as s on s.source = r.source and s.source_id = r.source_id
        inner join match_links as l on l.source = r.source and l.source_id = r.source_id
        inner join matches as m on m.match_id = l.match_id
        left join club_names on club_names.country = m.country and club_names.name = named.club
    )

select
    sighting_id,
    club,
    -- Of exactly two names, one that is unknown can only be the other side.
    coalesce(
        venue,
        case
            when count(*) over commentary = 2
            then case max(venue) over commentary when 'home' then 'away' when 'away' then 'home' end
        end
    ) as venue
from placed
window commentary as (partition by sighting_id)
