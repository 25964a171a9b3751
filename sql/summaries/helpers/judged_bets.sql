-- The bets that a record is judged on: every journal bet, and the back-test's in the seasons that
-- the models were not tuned on. A home with none so late uses all that it has.
select l.*
from ledger as l, settings
where
    l.book != 'backtest'
    or l.season >= settings.first_reporting_season
    or (select max(season) from played_games) < settings.first_reporting_season
