-- Which side each club named in a commentary's attempts is, however the header spells it.
with
    placed as (
        select
            named.sighting_id,
            named.club,
            case
                when named.known_as = m.home_team then 'home'
                when named.known_as = m.away_team then 'away'
                when lower(named.club) in (lower(m.home_text_name), lower(m.home_name)) then 'home'
                when lower(named.club) in (lower(m.away_text_name), lower(m.away_name)) then 'away'
            end as venue
        from named_clubs as named
        inner join commentated_matches as m on m.sighting_id = named.sighting_id
    )

select
    sighting_id,
    club,
    -- Of exactly two names, one that is unknown can only be the other side.
    coalesce(
        venue,
        case
            when count(*) over one_match = 2
            then case max(venue) over one_match when 'home' then 'away' when 'away' then 'home' end
        end
    ) as venue
from placed
window one_match as (partition by sighting_id)
