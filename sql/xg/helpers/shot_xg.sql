-- xG from shot counts: goals regressed on shots on and off target, in each competition, over the
-- recent matches before that day. Recent, because publishers change how they count.
with
    counted as (
        select *
        from played_matches
        where
            home_on_target <= home_shots
            and away_on_target <= away_shots
            and home_shots + away_shots > 0
    ),

    sides as (
        select
            competition,
            match_date,
            home_goals as goals,
            home_on_target as hit,
            home_shots - home_on_target as wide
        from counted
        union all
        select competition, match_date, away_goals, away_on_target, away_shots - away_on_target
        from counted
    ),

    days as (
        select
            competition,
            match_date,
            sum(hit * hit) as hit_hit,
            sum(hit * wide) as hit_wide,
            sum(wide * wide) as wide_wide,
            sum(hit * goals) as hit_goals,
            sum(wide * goals) as wide_goals
        from sides
        group by competition, match_date
    ),

    -- A ridge worth a few matches starts a new competition at 0.3 goals a shot on target.
    sums as (
        select
            today.competition,
            today.match_date,
            coalesce(sum(earlier.hit_hit), 0) + 200 as hit_hit,
            coalesce(sum(earlier.hit_wide), 0) as hit_wide,
            coalesce(sum(earlier.wide_wide), 0) + 200 as wide_wide,
            coalesce(sum(earlier.hit_goals), 0) + 200 * 0.3 as hit_goals,
            coalesce(sum(earlier.wide_goals), 0) as wide_goals
        from
            (
                select days.*, match_date - settings.shots_window_days as since from days, settings
            ) as today
        left join days as earlier
            on earlier.competition = today.competition and earlier.match_date < today.match_date
            and earlier.match_date >= today.since
        group by today.competition, today.match_date
    ),

    -- Left free, the regression values a miss at nothing, since every goal is on target. Misses do
    -- predict later goals, so each is given a minimum worth.
    fits as (
        select
            competition,
            match_date,
            greatest(
                settings.min_xg_per_miss,
                (hit_hit * wide_goals - hit_wide * hit_goals) / (hit_hit * wide_wide - hit_wide ^ 2)
            ) as per_wide,
            greatest(0, (hit_goals - per_wide * hit_wide) / hit_hit) as per_hit
        from sums, settings
    )

select
    m.match_id,
    fits.per_hit * m.home_on_target + fits.per_wide * (m.home_shots - m.home_on_target) as home_xg,
    fits.per_hit * m.away_on_target + fits.per_wide * (m.away_shots - m.away_on_target) as away_xg,
    fits.per_hit as xg_per_shot_on_target,
    fits.per_wide as xg_per_shot_off_target
from counted as m
inner join fits on fits.competition = m.competition and fits.match_date = m.match_date
