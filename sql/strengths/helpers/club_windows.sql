-- The totals of each club's last league matches before each day, across seasons.
with
    -- Decimals add up to the same total in any order, so a finished season never changes.
    exact as (
        select
            * replace (xgf::decimal(15, 9) as xgf, xga::decimal(15, 9) as xga),
            venue = 'home' as is_home
        from adjusted_matches
    ),

    running as (
        select
            competition,
            season,
            team,
            match_date,
            sum(is_home::integer) over recent as home_matches,
            sum((not is_home)::integer) over recent as away_matches,
            sum(if(is_home, xgf, 0)) over recent as home_xgf,
            sum(if(is_home, xga, 0)) over recent as home_xga,
            sum(if(is_home, 0, xgf)) over recent as away_xgf,
            sum(if(is_home, 0, xga)) over recent as away_xga,
            sum(if(xg_source = 'commentary', xgf + xga, 0)) over recent as commentary_xg,
            sum((played_in != competition)::integer) over recent as adjusted_matches
        from exact
        window
            recent as (
                partition by competition, season, team
                order by
                    match_date,
                    match_id
                    rows between (select settings.strength_window - 1 from settings) preceding
                    and current row
            )
        qualify
            lead(match_date) over (
                partition by competition, season, team order by match_date, match_id
            )
            is distinct from match_date
    )

select
    d.country,
    d.competition,
    d.season,
    d.as_of,
    d.team,
    d.is_member,
    d.is_own_division,
    coalesce(r.home_matches, 0)::integer as home_matches,
    coalesce(r.away_matches, 0)::integer as away_matches,
    coalesce(r.home_xgf, 0)::double as home_xgf,
    coalesce(r.home_xga, 0)::double as home_xga,
    coalesce(r.away_xgf, 0)::double as away_xgf,
    coalesce(r.away_xga, 0)::double as away_xga,
    round(
        coalesce(r.commentary_xg / nullif(r.home_xgf + r.home_xga + r.away_xgf + r.away_xga, 0), 0),
        9
    ) as commentary_share,
    coalesce(r.adjusted_matches, 0)::integer as adjusted_matches
from rating_days as d
asof left join running as r
    on r.competition = d.competition and r.season = d.season and r.team = d.team
    and d.as_of > r.match_date
