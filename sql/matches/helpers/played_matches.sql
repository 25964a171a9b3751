-- The matches that have a result.
-- slice: true
from matches where status = 'played'
