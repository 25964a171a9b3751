-- Rolling strengths: a club's xG a match, for and against, at home and away, over the average of
-- the clubs now in the division. A low defence is a good one.
with
    shortfalls as (
        select
            w.*,
            least(
                settings.min_matches_per_venue, floor(settings.strength_window / 4) + 1
            ) as enough,
            greatest(enough - w.home_matches, 0) as home_lacking,
            greatest(enough - w.away_matches, 0) as away_lacking
        from club_windows as w, settings
    ),

    averages as (
        select
            w.country,
            w.competition,
            w.season,
            w.as_of,
            w.team,
            w.is_member,
            w.is_own_division,
            w.home_matches + w.away_matches as matches,
            w.adjusted_matches,
            w.commentary_share,
            (w.home_xgf + w.home_lacking * n.home_xgf)
            / (w.home_matches + w.home_lacking) as home_xgf,
            (w.home_xga + w.home_lacking * n.home_xga)
            / (w.home_matches + w.home_lacking) as home_xga,
            (w.away_xgf + w.away_lacking * n.away_xgf)
            / (w.away_matches + w.away_lacking) as away_xgf,
            (w.away_xga + w.away_lacking * n.away_xga)
            / (w.away_matches + w.away_lacking) as away_xga
        from shortfalls as w
        inner join newcomer_form as n on n.competition = w.competition and n.as_of = w.as_of
    ),

    -- In decimals, which give the same mean in any order.
    divisions as (
        select
            competition,
            as_of,
            avg(home_xgf::decimal(18, 12)) as home_xgf,
            avg(home_xga::decimal(18, 12)) as home_xga,
            avg(away_xgf::decimal(18, 12)) as away_xgf,
            avg(away_xga::decimal(18, 12)) as away_xga
        from averages
        where is_member
        group by competition, as_of
    )

select
    a.*,
    coalesce(a.home_xgf / nullif(d.home_xgf, 0), 1) as home_attack,
    coalesce(a.home_xga / nullif(d.home_xga, 0), 1) as home_defence,
    coalesce(a.away_xgf / nullif(d.away_xgf, 0), 1) as away_attack,
    coalesce(a.away_xga / nullif(d.away_xga, 0), 1) as away_defence,
    d.home_xgf as mean_home_xg,
    d.away_xgf as mean_away_xg
from averages as a
inner join divisions as d on d.competition = a.competition and d.as_of = a.as_of
