-- The match that each of the user's score corrections is for, or null if there is none that day.
-- group: matches
-- key: line
with
    found as (
        select distinct c.line, l.match_id
        from own_scores as c
        inner join competitions on competitions.competition = c.competition
        inner join
            club_names as home on home.country = competitions.country and home.name = c.home_name
        inner join
            club_names as away on away.country = competitions.country and away.name = c.away_name
        inner join
            match_identities as i
            on i.competition = c.competition
            and i.season = c.season
            and i.home_team = home.club
            and i.away_team = away.club
        inner join match_links as l on l.match_id = i.match_id and l.is_on_the_day
        inner join sightings as s on s.source = l.source and s.source_id = l.source_id
        where s.match_date - c.match_date between -1 and 1 + s.days_late
    )

select
    c.line,
    found.match_id,
    c.competition,
    c.match_date,
    c.home_name,
    c.away_name,
    c.home_goals,
    c.away_goals
from own_scores as c
cross join settings
left join found on found.line = c.line
where
    c.match_date
    < coalesce(settings.as_of, settings.built_at)::date + (settings.as_of is null)::integer
-- Of two lines for one match, the later stands.
qualify found.match_id is null or c.line = max(c.line) over (partition by found.match_id)
