import re
import tomllib
from pathlib import Path

import pytest

from pipeline.core.errors import FileError
from pipeline.settings import Settings

MISTAKES = {
    "bnak = 100": "line 1: bnak is not a setting. Did you mean bank?",
    "\n[strengths]\nwindow = 0": "line 3: strengths.window = 0: input should be greater than or equal to 2",
    "bank = nan": "bank = nan",
    "[strategies.mine]\nstakeing = 'flat'": "strategies.mine.stakeing is not a setting. Did you mean staking?",
    "[strategies.mine]\nmodel = 'dixon'": "strategies.mine.model: 'dixon' is not one of rolling",
    "[models.dynamic.pitch]\ncorner = 0": "Did you mean corners?",
    "bookmakers = ['Bet356']": "'bet356' is not a bookmaker",
    "competitions = ['E9']": "'e9' is not a division",
    "commentary = ['sky']": "commentary = 'sky'",
    "downloads.bbc_url = 'file:///etc'": "downloads.bbc_url",
    "bank = ": "not valid TOML",
    "[xg]\nbank = 5": "line 2: xg.bank is not a setting. Move bank above the first [section].",
    "bank = " + "[" * 2000: "nested too deeply",
    "bank = " + "9" * 5000: "not valid TOML",
}


@pytest.mark.parametrize(("text", "message"), MISTAKES.items(), ids=range(len(MISTAKES)))
def test_a_mistake_is_named(user, text, message):
    user.set("xgbet.toml", text)
    with pytest.raises(FileError, match=re.escape(message)):
        Settings.load(user.home)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_windows_saves_them(user, encoding):
    user.home.root.mkdir()
    user.home.settings.write_bytes(
        "# In £\r\ncompetitions = 'bundesliga'\r\ncommentary = ['ESPN']\r\nstrategies.sharp.round_cap = 0.05".encode(
            encoding
        )
    )
    settings = Settings.load(user.home)
    assert (settings.bet_on, settings.downloaded, settings.commentary) == (
        ("D1",),
        ("D1", "D2"),
        ("espn",),
    )
    assert (settings.strategies["sharp"].model, settings.strategies["sharp"].round_cap) == (
        "blend",
        0.05,
    )


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text()
    documented = tomllib.loads(manual.split("```toml")[1].split("```")[0])
    assert Settings.model_validate(documented) == Settings()
    sections = [
        Settings(),
        *(part for _, part in Settings() if hasattr(part, "model_dump")),
        Settings().strategies["sharp"],
    ]
    assert [
        key for section in sections for key in type(section).model_fields if key not in manual
    ] == []
