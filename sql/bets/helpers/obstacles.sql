-- Why the models know too little of a club to bet on its match, if they do.
with
    sides as (
        select *, unnest([home_team, away_team]) as team
        from decisions
        where match_id in (select match_id from chosen)
    ),

    results as (
        select country, unnest([home_team, away_team]) as team, match_date, season
        from played_matches
        where stage != 'cup'
    ),

    awaited as (
        select country, unnest([home_team, away_team]) as team, match_date, starts_at
        from decisions
        where is_open and stage != 'cup'
    ),

    openings as (
        select competition, season, min(match_date) as first_result from played_matches group by all
    )

select
    s.match_id,
    min(
        case
            when r.team is null then format('no result confirms the club {}', s.team)
            when
                a.match_date > r.match_date
                and a.match_date < s.match_date
                and a.match_date > s.match_date - 60
            then format('{}''s result of {} is missing', s.team, a.match_date)
            when r.season = s.season and r.match_date < s.match_date - 30
            then format('{} has no result since {}', s.team, r.match_date)
            when
                r.season != s.season
                and (month(s.match_date) not in (7, 8, 9) or o.first_result < s.match_date - 14)
            then format('{} has no result this season', s.team)
        end
    ) as obstacle
from sides as s
asof left join results as r
    on r.country = s.country and r.team = s.team and r.match_date < s.results_before
asof left join awaited as a
    on a.country = s.country and a.team = s.team and a.starts_at < s.decided_at
left join openings as o on o.competition = s.competition and o.season = s.season
group by s.match_id
