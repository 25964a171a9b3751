import shutil

import pytest

from tests.support import results, season

pytestmark = pytest.mark.builds("ledger")


def test_the_newest_backup_is_kept_and_named_whatever_the_clock_said(user, at):
    user.set("xgbet.toml", "journal.backups = 2")
    user.imports(results(*season()))
    user.home.backups.mkdir()
    # As version 0.1 named it, on a day when the clock was wrong.
    unnumbered = user.home.backups / "journal-20990101-120000-000000.sqlite"
    shutil.copyfile(user.home.journal, unnumbered)
    at("2035-01-01 12:00")
    user.runs()
    assert unnumbered.exists()
    at("2025-01-01 12:00")
    user.runs()
    names = sorted(path.name for path in user.home.backups.iterdir())
    assert names == [
        "journal-n000001-20350101-120000.sqlite",
        "journal-n000002-20250101-120000.sqlite",
    ]
    user.home.journal.unlink()
    assert names[-1] in user.is_refused("run", "--offline")
