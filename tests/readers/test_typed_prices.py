"""Odds and stakes in a user's own files, after a spreadsheet has had them."""

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.readers.own_bets import read_bets
from pipeline.journal.real_bets import real_bet
from pipeline.settings import Settings
from pipeline.storage.warehouse import Warehouse
from tests.support import result, results

HEADER = "date;home_team;away_team;selection;odds;stake"


def test_bets_are_read_rightly_or_refused(user):
    user.imports(results(result("2024-08-17", "Northby", "Southam")))
    db = Warehouse.open(user.home)

    def bet(cells, header=HEADER):
        content = f"{header}\n17.08.2024;Northby;Southam;{cells}".encode()
        return real_bet(db, Settings(), read_bets(content, "bets.csv").row(0, named=True))

    stakes = {
        "£1,250.75": 1250.75,
        "1.250,75\N{NO-BREAK SPACE}€": 1250.75,
        "1\N{NARROW NO-BREAK SPACE}250,75": 1250.75,
        "1 250": 1250,
        "12,5": 12.5,
        "0.125": 0.125,
    }
    assert {text: bet(f"home;2,5;{text}").stake for text in stakes} == stakes
    odds = {"5 / 2": 3.5, "+ 150": 2.5, "2,05": 2.05}
    assert {text: bet(f"home;{text};1").odds for text in odds} == odds
    for stake in ("1.250 €", "£1,250"):
        with pytest.raises(FileError, match=r"line 2: stake .* could be thousands or a fraction"):
            bet(f"home;2,5;{stake}")
    for day in ("05-Feb", "2-May", "05. Feb", "05-févr", "Jan 25", "5/2/2027", "46423", "02.05"):
        with pytest.raises(FileError, match=r"line 2: .* spreadsheet may have made it a date"):
            bet(f"home;{day};1")
    with pytest.raises(FileError, match="line 2: '2 1/2' is not odds"):
        bet("home;2 1/2;1")
    with pytest.raises(FileError, match="line 2: type 'Lay' belongs in a column named side"):
        bet("home;2,5;1;Lay", f"{HEADER};Type")
