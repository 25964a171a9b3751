-- All that a season's line-ups are made from. A copy's rows never change, so its id stands for them.
select season, hash(*columns(* exclude (sheet))) as digest from team_sheets
union all
select season, hash(spell, p.player_id, p.player) from spells inner join spell_players as p using (spell)
