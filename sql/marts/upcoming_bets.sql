-- The selections on matches still to be played, with what could hold each one back.
-- group: bets
-- key: match_id, strategy, market
with
    open_matches as (
        select
            m.*,
            -- With no time given, a match may have started at any hour of its day.
            coalesce(m.kickoff, m.match_date::timestamp) as starts_at
        from matches as m
        where m.status in ('scheduled', 'in_play')
    ),

    last_results as (
        select country, team, max(match_date) as played_on, arg_max(season, match_date) as season
        from club_matches
        where stage != 'cup'
        group by country, team
    ),

    openings as (
        select competition, season, min(match_date) as first_result
        from matches
        where status = 'played'
        group by competition, season
    ),

    awaited as (
        select o.country, clubs.team, max(o.match_date) as due_on
        from open_matches as o
        cross join settings
        cross join unnest([o.home_team, o.away_team]) as clubs(team)
        where o.stage != 'cup' and o.starts_at < settings.built_at
        group by all
    ),

    sides as (
        select
            o.match_id,
            clubs.team,
            s.commentary_share,
            case
                when
                    awaited.due_on > coalesce(r.played_on, date '1900-01-01')
                    and awaited.due_on < o.match_date
                    and awaited.due_on > o.match_date - 60
                then format('{}''s result of {} is missing', clubs.team, awaited.due_on)
                when r.season = o.season and r.played_on < o.match_date - 30
                then format('{} has no result since {}', clubs.team, r.played_on)
                when
                    r.season is distinct from o.season
                    and (
                        month(o.match_date) not in (7, 8, 9)
                        or openings.first_result < o.match_date - 14
                    )
                then format('{} has no result this season', clubs.team)
            end as obstacle
        from open_matches as o
        cross join unnest([o.home_team, o.away_team]) as clubs(team)
        left join last_results as r on r.country = o.country and r.team = clubs.team
        left join openings on openings.competition = o.competition and openings.season = o.season
        left join awaited on awaited.country = o.country and awaited.team = clubs.team
        left join
            team_strengths as s
            on s.country = o.country
            and s.team = clubs.team
            and s.as_of = o.cutoff
    ),

    readiness as (
        select match_id, min(obstacle) as obstacle, avg(commentary_share) as commentary_share
        from sides
        group by match_id
    ),

    spellings as (
        select
            l.match_id,
            arg_min(s.home_name, l.rank) as home_name,
            arg_min(s.away_name, l.rank) as away_name
        from match_links as l
        semi join open_matches on open_matches.match_id = l.match_id
        inner join sightings as s on s.source = l.source and s.source_id = l.source_id
        group by l.match_id
    )

select
    b.*,
    o.competition,
    o.season,
    o.stage,
    o.match_date,
    o.kickoff,
    o.cutoff,
    o.home_team,
    o.away_team,
    spellings.home_name,
    spellings.away_name,
    if(o.status = 'in_play', least(o.starts_at, settings.built_at), o.starts_at) as starts_at,
    b.priced_at + to_seconds(settings.max_price_age_days * 86400) as price_expires_at,
    readiness.obstacle,
    readiness.commentary_share
from value_bets as b
cross join settings
inner join open_matches as o on o.match_id = b.match_id
inner join readiness on readiness.match_id = b.match_id
inner join spellings on spellings.match_id = b.match_id
order by o.starts_at, b.match_id, b.strategy, b.market
