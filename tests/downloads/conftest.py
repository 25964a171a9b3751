"""A publisher of our own, on loopback."""

import json
import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from urllib.parse import parse_qsl, urlsplit

import pytest

from pipeline.core import clock
from tests import replies


class Site(ThreadingHTTPServer):
    """Serves `files` by path, and constructed listings and commentary for `events`.

    `faults` maps part of an address to a function that answers in the site's place.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.events, self.requests, self.times, self.agents = (
            {},
            {},
            [],
            [],
            [],
            set(),
        )

    def settings(self, extra="", pace=0, contact=True):
        urls = "".join(
            f'{name}_url = "{self.url}"\n'
            for name in ("football_data", "bbc", "espn", "sportinglife")
        )
        urls += f'contact_url = "{self.url}/me"\n' if contact else ""
        return f"{extra}\n[downloads]\n{urls}seconds_between_requests = {pace}\ntimeout_seconds = 1\nhistory_seasons = 3\ncommentary_seasons = 1\n"

    def asked(self, pattern):
        return [request for request in self.requests if re.search(pattern, request)]

    def answer(self, address):
        path, query = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        events = {event.id: event for event in self.events}

        def starting(prefix):
            return [
                event
                for event in self.events
                if event.kickoff.replace("-", "").startswith(prefix.replace("-", ""))
            ]

        if served := next(
            (body for key, body in self.files.items() if re.search(key, address)), None
        ):
            return served
        if path.endswith("scores-fixtures") and query["urn"].endswith("premier-league"):
            listed = starting(query["selectedStartDate"][:7])
            return replies.bbc_listing(listed) if listed else None
        if path.endswith("/stream") and query.get("type") == "football":
            return json.dumps(
                replies.bbc_pages(events[query["liveTextStreamId"]])[int(query["pageNumber"]) - 1]
            )
        if path.endswith("/scoreboard"):
            slug = path.split("/")[-2]
            return replies.espn_scoreboard(
                starting(query["dates"]) if slug == "eng.1" else [], slug
            )
        if path.endswith("/summary"):
            return replies.espn_summary(events[query["event"]])
        if "fixtures-results" in path:
            return replies.sporting_life_listing(starting(path[-10:]))
        return (
            replies.commentary_page(events[path.split("/")[3]])
            if path.endswith("/commentary")
            else None
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append(self.path)
        site.times.append(monotonic())
        site.agents.add(self.headers["User-Agent"])
        if fault := next((fault for part, fault in site.faults.items() if part in self.path), None):
            fault(self)
        else:
            body = site.answer(self.path)
            self.reply(body or "", 404 if body is None else 200)

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


site = pytest.fixture(serve, name="site")
other_site = pytest.fixture(serve, name="other_site")


@pytest.fixture
def set_clock(monkeypatch):
    """Time runs on from whenever it was last set."""

    def set_to(text):
        start, real_start = datetime.fromisoformat(text), datetime.now()
        monkeypatch.setattr(clock, "now", lambda: start + (datetime.now() - real_start))

    return set_to
