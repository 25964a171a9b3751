-- Each model against the closing price on the same matches: in all, and by season, league and
-- week. A gap is the model's score less the closing price's, so lower is better.
-- key: model, split, bucket
with
    priced as (
        select
            *,
            date_trunc('week', match_date - 1)::date + 1 as week,
            (home_goals > away_goals)::integer as home_won,
            (home_goals < away_goals)::integer as away_won,
            home_goals + away_goals > 2 as went_over,
            2 - sign(home_goals - away_goals) as result
        from judged_prices
    ),

    scored as (
        select
            model,
            season,
            competition,
            week,
            ((p_home - home_won) ^ 2 + (p_away - away_won) ^ 2) / 2 as rps,
            ((close_home - home_won) ^ 2 + (close_away - away_won) ^ 2) / 2 as closing_rps,
            - ln(greatest([p_home, p_draw, p_away][result], 1e-12)) as log_loss,
            - ln([close_home, close_draw, close_away][result]) as closing_log_loss,
            (p_over - went_over::integer) ^ 2 - (close_over - went_over::integer) ^ 2 as totals_gap,
            ([p_home, p_draw, p_away][result] = greatest(p_home, p_draw, p_away))::integer
            as called_result,
            (
                [close_home, close_draw, close_away][result]
                = greatest(close_home, close_draw, close_away)
            )::integer as closing_called_result,
            (likeliest_home_goals = home_goals and likeliest_away_goals = away_goals)::integer
            as called_score,
            -- Each side's goals are a Poisson count, whose likeliest value is its rate's floor.
            (floor(home_rate) = home_goals)::integer as called_home_goals,
            (floor(away_rate) = away_goals)::integer as called_away_goals
        from priced
    )

select
    model,
    case
        when season is not null then 'season'
        when competition is not null then 'league'
        when week is not null then 'week'
        else 'all'
    end as split,
    coalesce(season, competition, week::varchar, 'all') as bucket,
    count(*) as matches,
    count(closing_rps) as matches_with_close,
    coalesce(avg(scored.rps) filter (scored.closing_rps is not null), avg(scored.rps)) as rps,
    avg(scored.closing_rps) as closing_rps,
    avg(scored.rps - scored.closing_rps) as gap,
    1.96 * stddev(scored.rps - scored.closing_rps) / sqrt(matches_with_close) as gap_plus_minus,
    coalesce(
        avg(scored.log_loss) filter (scored.closing_rps is not null), avg(scored.log_loss)
    ) as log_loss,
    avg(scored.log_loss - scored.closing_log_loss) as log_loss_gap,
    1.96
    * stddev(scored.log_loss - scored.closing_log_loss)
    / sqrt(matches_with_close) as log_loss_gap_plus_minus,
    avg(scored.totals_gap) as totals_gap,
    1.96 * stddev(scored.totals_gap) / sqrt(count(scored.totals_gap)) as totals_gap_plus_minus,
    coalesce(
        avg(called_result) filter (scored.closing_rps is not null), avg(called_result)
    ) as result_hit_rate,
    1.96 * sqrt(
        result_hit_rate * (1 - result_hit_rate) / coalesce(nullif(matches_with_close, 0), matches)
    ) as result_hit_plus_minus,
    avg(closing_called_result) as closing_result_hit_rate,
    avg(called_score) as score_hit_rate,
    avg(called_home_goals) as home_goals_hit_rate,
    avg(called_away_goals) as away_goals_hit_rate
from scored
group by model, grouping sets ((), (season), (competition), (week))
order by split, bucket, gap, model
