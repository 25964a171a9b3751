-- The xG a match that stands in for the matches a club lacks: the division's recent level, times
-- how clubs that came up into it did in earlier seasons.
with
    league as (select *, season[:4]::integer as year from club_matches where stage = 'league'),

    days as (
        select
            competition,
            year,
            match_date,
            count(*) as matches,
            sum(xgf) as home_xg,
            sum(xga) as away_xg
        from league
        where venue = 'home'
        group by all
    ),

    -- Ten typical matches are added, so that a division with no history has a level too.
    levels as (
        select
            r.competition,
            r.season,
            r.as_of,
            (coalesce(sum(days.home_xg), 0) + 10 * any_value(settings.typical_home_goals))
            / (coalesce(sum(days.matches), 0) + 10) as home_xg,
            (coalesce(sum(days.away_xg), 0) + 10 * any_value(settings.typical_away_goals))
            / (coalesce(sum(days.matches), 0) + 10) as away_xg
        from (select distinct competition, season, as_of from rating_days) as r
        cross join settings
        left join days
            on days.competition = r.competition and days.match_date < r.as_of
            and days.match_date >= r.as_of - 365
        group by all
    ),

    club_seasons as (
        select
            country,
            competition,
            tier,
            year,
            team,
            count(*) as matches,
            avg(xgf) / nullif(avg(avg(xgf)) over (partition by competition, year), 0) as attack,
            avg(xga) / nullif(avg(avg(xga)) over (partition by competition, year), 0) as defence
        from league
        group by country, competition, tier, year, team
    ),

    newcomers as (
        select c.*
        from club_seasons as c
        semi join days on days.competition = c.competition and days.year = c.year - 1
        anti join club_seasons as before
            on before.country = c.country and before.team = c.team and before.year = c.year - 1
            and before.tier <= c.tier
    ),

    -- One window of matches by an average club is added, in case there have been few newcomers.
    typical as (
        select
            s.competition,
            s.season,
            (coalesce(sum(n.matches * n.attack), 0) + any_value(settings.strength_window))
            / (coalesce(sum(n.matches), 0) + any_value(settings.strength_window)) as attack,
            (coalesce(sum(n.matches * n.defence), 0) + any_value(settings.strength_window))
            / (coalesce(sum(n.matches), 0) + any_value(settings.strength_window)) as defence
        from (select distinct competition, season from levels) as s
        cross join settings
        left join newcomers as n on n.competition = s.competition and n.year < s.season[:4]::integer
        group by all
    )

select
    levels.competition,
    levels.as_of,
    round(typical.attack * levels.home_xg, 9) as home_xgf,
    round(typical.defence * levels.away_xg, 9) as home_xga,
    round(typical.attack * levels.away_xg, 9) as away_xgf,
    round(typical.defence * levels.home_xg, 9) as away_xga
from levels
inner join typical on typical.competition = levels.competition and typical.season = levels.season
