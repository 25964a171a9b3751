-- The fixtures that line-ups or the user's news can bear on.
select *
from fixtures
where country in (select country from player_names union select country from fixture_news)
