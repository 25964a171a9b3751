-- What the models price, with no results: every match, and every pairing of current clubs. The
-- fixtures file covers all of Europe, and a country with no result yet has nothing to price from.
-- group: prices
-- key: match_id
select
    m.match_id,
    m.country,
    m.competition,
    m.tier,
    m.season,
    m.stage,
    m.match_date,
    m.cutoff,
    m.home_team,
    m.away_team,
    false as is_what_if,
    p.early_home,
    p.early_draw,
    p.early_away,
    p.early_over,
    p.early_line,
    p.early_cover
from matches as m
left join market_prices as p on p.match_id = m.match_id
where m.country in (select country from matches where status = 'played')

union all

select
    to_json([host.country, host.team, visitor.team])::varchar as match_id,
    host.country,
    host.competition,
    host.tier,
    host.season,
    'league' as stage,
    host.as_of as match_date,
    host.as_of as cutoff,
    host.team as home_team,
    visitor.team as away_team,
    true as is_what_if,
    null,
    null,
    null,
    null,
    null,
    null
from current_clubs as host
inner join current_clubs as visitor on visitor.country = host.country and visitor.team != host.team
where host.country in (select country from matches where status = 'played')

order by country, match_date, match_id
