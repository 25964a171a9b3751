-- Every line of live text in every archived copy of a match, in playing order up to any shoot-out.
-- key: sighting_id, sequence
select
    c.source,
    c.source_id,
    l.sighting_id,
    l.sequence,
    l.minute,
    l.added_minute,
    l.is_extra_time,
    l.text
from source_lines as l
inner join commentary_copies as c on c.sighting_id = l.sighting_id
order by l.sighting_id, l.sequence
