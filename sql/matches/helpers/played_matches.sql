-- The matches that have a result from play, and not by a forfeit.
-- slice: true
from matches where status = 'played'
