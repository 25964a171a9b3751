"""Alerts, through apprise to a webhook on loopback."""

import logging
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.alerts.delivery import Channel, body_of
from pipeline.alerts.news import News, alerting_strategies
from pipeline.alerts.sending import send_failure, send_news
from pipeline.settings import Settings
from tests.replies import odds_event
from tests.servers import KEY, TOKEN, Webhook, files_with_secrets
from tests.support import fixture, fixtures, result, results, season

pytestmark = pytest.mark.builds("selections", "strategy_records", "problems")
# The away side has about an even chance, and no price here is worth taking.
MARKET = dict.fromkeys(("pinnacle", "skybet", "coral", "williamhill", "betway"), (3.6, 3.6, 1.9))
KEPT, GONE, EARLY = [(f"Host{name}", f"Guest{name}") for name in ("ford", "bury", "wick")]
KICKOFFS = {KEPT: "2024-09-21 15:00", GONE: "2024-09-21 15:00", EARLY: "2024-09-20 20:00"}
HISTORY = [*season("2023-08-19"), *(result("2024-09-14", *pair[::-1]) for pair in KICKOFFS)]


def test_each_piece_of_news_reaches_each_address_once(user, odds_server, webhook, at, caplog):
    def refresh(time, prices):
        at(time)
        odds_server.events = [
            odds_event(*pair, KICKOFFS[pair], MARKET | {"paddypower": (3.1, 3.4, price)})
            for pair, price in prices.items()
        ]
        said.append(user.types("refresh").output)
        send_news(user.home, Settings.load(user.home))

    def set_up(*hooks):
        urls = f"alerts.urls = {[hook.address for hook in hooks]}\n"
        user.set("xgbet.toml", f"competitions = 'E0'\n{odds_server.settings()}{urls}")

    caplog.set_level(logging.DEBUG)
    said = []
    with Webhook() as flaky, Webhook() as late:
        flaky.status = 500
        set_up(webhook, flaky)
        user.archives(results(*HISTORY))
        refresh("2024-09-20 18:00", dict.fromkeys(KICKOFFS, 2.30))
        [(title, text)] = webhook.take()
        assert title == "xgbet: new selections"
        bets = [bet for bet in user.sees("bets") if bet["strategy"] == "sharp"]
        assert len(bets) == len(text.split("\n\n")) == 3
        for bet in bets:
            assert 2 < bet["limit_odds"] < 2.30
            assert (
                f"(sharp, {bet['bet_id']})\n{bet['away_team']} at 2.30 with Paddy Power. "
                f"Take {bet['limit_odds']:.2f} or more. Stake {bet['stake']:.2f}."
            ) in text
        status = " ".join(user.types("status").output.split())
        assert "An alert to address 2 (JSON) was not delivered" in status
        assert "497 of 500 credits left" in status

        # By the time that the second address answers, one match has begun and one price has gone.
        flaky.status = 200
        refresh("2024-09-21 09:00", {KEPT: 2.28, GONE: 1.9})
        [(title, text)] = webhook.take()
        assert (title, text.count("has gone")) == ("xgbet: prices gone", 1)
        assert "Guestbury at 2.30 with Paddy Power has gone" in text
        [(_, text), (_, gone)] = flaky.take()
        assert "Guestbury at 2.30 with Paddy Power has gone" in gone
        assert text.startswith("Sent again")
        assert (text.count("Stake"), "Guestford at 2.28" in text) == (1, True)
        assert "not delivered" not in user.types("status").output

        # The paper bets are no selections of a replay's, which must not be taken for news.
        user.types("refresh", "--as-of", "2024-09-20 12:00")
        send_news(user.home, Settings.load(user.home))
        assert webhook.take() == []

        at("2024-09-22 09:00")
        set_up(webhook, late)
        shutil.rmtree(user.home.derived)
        user.archives(results(*HISTORY, result("2024-09-21", *KEPT, score=(0, 2))))
        user.runs()
        with ThreadPoolExecutor() as pool:
            list(pool.map(send_news, [user.home] * 2, [Settings.load(user.home)] * 2))
        [(title, text)] = webhook.take()
        stake = next(bet["stake"] for bet in bets if bet["home_team"] == "Hostford")
        assert title == "xgbet: bets settled"
        assert text.endswith(f"with Paddy Power: won (0-2), {stake * 1.3:+.2f}.")
        assert late.take() == []

    user.set("xgbet.toml", odds_server.settings(key="not-the-right-key") + webhook.settings())
    said.append(user.is_refused("refresh"))
    send_failure(user.home, Settings.load(user.home), said[-1])
    send_news(user.home, Settings.load(user.home))
    [(_, text)] = webhook.take()
    assert "did not accept the key" in text
    assert files_with_secrets(user.home.root, "not-the-right-key") == []
    assert [secret for secret in (KEY, TOKEN) if secret in "".join(said) + caplog.text] == []


def test_a_failure_is_retried_and_then_told_once_a_day(user, webhook, at, capsys):
    def fail(time, message):
        at(time)
        send_failure(user.home, Settings.load(user.home), message)
        return [text for _, text in webhook.take()]

    user.set("xgbet.toml", f"odds_api.key = '{KEY}'\n{webhook.settings()}")
    webhook.status = 503
    assert fail("2024-09-20 10:00", f"No room for {KEY}.\x1b[2J") == []
    assert "address 1 (JSON) was not delivered" in capsys.readouterr().err
    webhook.status = 200
    assert fail("2024-09-20 10:05", "Step 4 broke.") == [
        "A run failed on Fri 10:00. No room for [hidden].\ufffd[2J\n\n"
        "A run failed on Fri 10:05. Step 4 broke."
    ]
    assert fail("2024-09-20 10:10", "Step 5 broke.") == []
    at("2024-09-21 10:07")
    send_news(user.home, Settings.load(user.home))
    assert webhook.take() == []
    assert fail("2024-09-21 10:10", "Step 5 broke.") == ["A run failed on Sat 10:10. Step 5 broke."]
    user.set("SIMULATED", "")
    assert fail("2024-09-23 10:00", "Step 5 broke.") == []


@pytest.mark.parametrize("command", [["run", "--offline"], ["refresh", "--if-due"], ["refresh"]])
def test_a_mistake_in_the_settings_is_told(user, webhook, command):
    user.archives(results(*season()))
    user.set("xgbet.toml", f"bnak = 500\nodds_api.key = '{KEY}'\n{webhook.settings()}")
    assert "Did you mean bank?" in user.is_refused("run", "--as-of", "2024-09-20")
    assert webhook.take() == []
    user.is_refused(*command)
    [(_, text)] = webhook.take()
    assert "bnak is not a setting" in text and KEY not in text


def test_a_league_whose_results_have_stopped_is_told(user, webhook, at):
    at("2025-10-15 10:00")
    user.set("xgbet.toml", webhook.settings())
    user.archives(results(*season()), fixtures(fixture("2025-10-18", "Northby", "Southam")))
    user.runs()
    assert "Results have stopped in Premier League." in "".join(text for _, text in webhook.take())


def test_a_kill_or_damage_repeats_an_alert_and_never_loses_it(user, webhook, monkeypatch):
    user.set("xgbet.toml", webhook.settings())
    settings = Settings.load(user.home)

    def kill(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Channel, "send", kill)
        send_failure(user.home, settings, "One.")
    # There is no warehouse, and that does not hold the failure back.
    send_news(user.home, settings)
    [(_, text)] = webhook.take()
    assert text.endswith("One.")
    [file] = user.home.live.glob("alerts-*.json")
    file.write_text('{"told": [')
    send_failure(user.home, settings, "Two.")
    assert len(webhook.take()) == 1


def test_much_news_comes_in_messages_that_ntfy_takes(webhook):
    news = [News(str(number), "new", f"{number} " + "é" * 90) for number in range(60)]
    news.append(News("long", "new", "語" * 5000))
    batches = list(Channel(webhook.address, 1).batches(news))
    assert [one for batch in batches for one in batch] == news
    assert len(batches) == 4
    assert max(len(body_of(batch).encode()) for batch in batches) < 4000


def test_markup_in_a_name_stays_text(webhook):
    Channel(f"{webhook.address}?format=html", 1).send("new", "<a href=x>Northby</a>")
    [(_, text)] = webhook.take()
    assert "&lt;a" in text
    assert "<a" not in text


def test_only_strategies_that_are_not_expected_to_lose_send_selections():
    def alerting(*records):
        flags = ("expect_losses", "shows_edge", "beats_the_close")
        rows = [
            {"book": book, "strategy": name} | {one: one == flag for one in flags}
            for book, name, flag in records
        ]
        return alerting_strategies(rows, ["sharp", "published"])

    assert alerting() == alerting(("backtest", "published", None)) == ["sharp"]
    assert alerting(("backtest", "published", "beats_the_close")) == ["sharp", "published"]
    assert alerting(("backtest", "sharp", "shows_edge"), ("paper", "sharp", "expect_losses")) == []


def test_the_test_command_names_addresses_only_by_number(user, webhook, monkeypatch):
    assert "No alert address is set" in user.is_refused("alerts", "test")
    monkeypatch.setenv("XGBET_ALERT_URLS", webhook.address)
    assert "Sent a test message to address 1 (JSON)" in user.types("alerts", "test").output
    assert [title for title, _ in webhook.take()] == ["xgbet: test"]
    monkeypatch.setenv("XGBET_ALERT_URLS", f"{TOKEN} {webhook.address}")
    refusal = user.is_refused("alerts", "test")
    assert "address 1 is not one that apprise can use" in refusal
    assert (TOKEN in refusal, len(webhook.take())) == (False, 1)
