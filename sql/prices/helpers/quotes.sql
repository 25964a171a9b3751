-- The copies whose prices count for each match. A season file's replace the fixtures file's, and
-- prices that were given for another date, before a postponement, are left out.
select
    c.sighting_id,
    m.match_id,
    m.season,
    m.match_date,
    c.known_at,
    sources.is_own,
    (c.copy, c.sighting_id) as recency
from priced_copies as c
inner join sources on sources.source = c.source
inner join sightings as s on s.source = c.source and s.source_id = c.source_id
inner join matches as m on m.match_id = s.match_id
where c.source = 'football-data' or abs(m.match_date - c.match_date) <= 1
qualify
    c.source != 'fixtures' or not bool_or(c.source = 'football-data') over (partition by m.match_id)
