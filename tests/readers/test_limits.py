import zipfile

import pytest

from tests import replies

HEADER = "Div,Date,HomeTeam,AwayTeam"
TOO_MUCH = {
    "1,000,000 lines": lambda: HEADER + "\n" * 1_000_001,
    "1,000 columns": lambda: HEADER + "".join(f",c{n}" for n in range(1000)),
    "5,000,000 cells": lambda: HEADER + "".join(f",c{n}" for n in range(900)) + "\nE0" * 6000,
    "limit of 20 MB": lambda: "[" + " " * 20 * 2**20 + "]",
    "40,000 tags": lambda: "<p>" * 40_001,
    "1,000 attributes": lambda: "<p" + " a='>'" * 1100 + ">",
    "500,000 JSON values": lambda: replies.page_with_json([0] * 500_000),
}


@pytest.mark.parametrize(("limit", "content"), TOO_MUCH.items(), ids=TOO_MUCH)
def test_a_refusal_states_the_limit(user, limit, content):
    assert limit in user.is_refused("import", user.write("file", content()))


def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused(user):
    path = user.write("files.zip", "")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as packed:
        packed.writestr("E0.csv", HEADER)
    assert "Unpack the zip first" in user.is_refused("import", path)


def test_a_page_with_sloppy_markup_is_read(user):
    left_open = "".join(f"<b id={n}>" for n in range(5000)) + "<p>x" * 5000
    item = '<li class="a"" title="1 > 0"><i>{}</i><div>{}</div><!-- <p> --></li>'
    page = replies.commentary_page(replies.Event(), item).replace("<ul>", f"<p>{left_open}<ul>")
    attempts = user.sees("parse", user.write("saved.html", page))
    assert [one["minute"] for one in attempts] == list(range(1, 42, 2))
