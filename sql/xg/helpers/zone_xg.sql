-- Each side's xG in normal time by the zone that it came from, and by the richer model.
with
    zoned as (
        select
            match_id,
            venue,
            xg,
            model_xg,
            case
                when is_penalty then 'penalty'
                when location in ('very_close_range', 'side_six_yard_box') then 'six_yard'
                when location in ('centre_box', 'side_box', 'difficult_angle') then 'box'
                else 'outside'
            end as zone
        from attempts
        where not is_extra_time
    ),

    zones as (
        select
            match_id,
            round(sum(if(venue = 'home' and zone = 'six_yard', xg, 0)), 9) as home_six_yard_xg,
            round(sum(if(venue = 'home' and zone = 'box', xg, 0)), 9) as home_box_xg,
            round(sum(if(venue = 'home' and zone = 'outside', xg, 0)), 9) as home_outside_xg,
            round(sum(if(venue = 'home' and zone = 'penalty', xg, 0)), 9) as home_penalty_xg,
            round(sum(if(venue = 'home', model_xg, 0)), 9) as home_model_xg,
            round(sum(if(venue = 'away' and zone = 'six_yard', xg, 0)), 9) as away_six_yard_xg,
            round(sum(if(venue = 'away' and zone = 'box', xg, 0)), 9) as away_box_xg,
            round(sum(if(venue = 'away' and zone = 'outside', xg, 0)), 9) as away_outside_xg,
            round(sum(if(venue = 'away' and zone = 'penalty', xg, 0)), 9) as away_penalty_xg,
            round(sum(if(venue = 'away', model_xg, 0)), 9) as away_model_xg
        from zoned
        group by match_id
    )

from zones
