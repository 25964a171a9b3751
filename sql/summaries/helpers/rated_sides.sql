-- Each club's rating before each league match, and today, by the models that rate clubs.
select
    p.model,
    m.country,
    unnest([m.home_team, m.away_team]) as team,
    m.cutoff as as_of,
    m.season,
    m.competition,
    m.match_id,
    unnest([p.home_rating, p.away_rating]) as rating
from fixture_prices as p
inner join matches as m on m.match_id = p.match_id and m.stage = 'league'
where p.home_rating is not null
union all
select model, country, home_team, cutoff, season, competition, null, arg_min(home_rating, away_team)
from pairing_prices
where home_rating is not null
group by all
