"""Who may use the server, and what a request can never make it do."""

import base64
import json
import re
import signal
import socket
import threading
from pathlib import Path

import httpx
import pytest
from helpers import ROOT, started, wait_for, write
from hypothesis import given, settings
from hypothesis import strategies as st

from simsorry.web import streams
from simsorry.web.server import HANDLERS

STATIC = ROOT / "simsorry/web/static"
TRAP = "open('sprung', 'w')\ndef score(options): return options.random"


@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("GET", "/main.js"), ("POST", "/api/offer")])
def test_every_request_needs_the_host_the_origin_and_the_token(method, path, server):
    def status(token="open-sesame", **headers):
        return httpx.request(
            method, server.base_url.join(path), params={"token": token}, headers=headers, json={}, trust_env=False
        ).status_code

    own, cookie = f"127.0.0.1:{server.port}", f"simsorry-{server.port}"
    assert status() == status(host=f"localhost:{server.port}") == status(origin=f"http://{own}") == 200
    assert status("of-an-earlier-run", cookie=f"{cookie}=open-sesame") == 200
    refused = [
        *(status(token) for token in ("", "open", "ôpen-sesame")),
        status("", cookie=f"{cookie}=wrong; simsorry-1=open-sesame"),
        *(status(host=host) for host in (f"example.invalid:{server.port}", "127.0.0.1", f"{own}.example.invalid")),
        *(
            status(origin=origin)
            for origin in ("http://example.invalid", "null", "http://127.0.0.1:1", f"https://{own}")
        ),
    ]
    assert refused == [403] * len(refused)


def test_every_answer_has_a_strict_policy_and_only_the_right_token_gets_a_cookie(server):
    answers = [server.get("/"), server.get("/nothing"), server.post("/api/offer", json={})]
    answers.append(refused := httpx.get(server.base_url, params={"token": "wrong"}, trust_env=False))
    for answer in answers:
        sources = {word for rule in answer.headers["content-security-policy"].split(";") for word in rule.split()[1:]}
        assert sources == {"'none'", "'self'", "'script'"}
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert not any(name.startswith("access-control") for name in answer.headers)
    assert "HttpOnly; SameSite=Strict" in answers[0].headers["set-cookie"]
    assert "set-cookie" not in refused.headers
    assert server.get("/%2e%2e/server.py").status_code == 404


def test_the_page_names_no_other_host_and_never_sets_markup():
    text = "".join(path.read_text() for path in STATIC.iterdir())
    assert set(re.findall(r"\w+://[^\"')\s]*", text)) == {"http://www.w3.org/2000/svg"}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", text)


def test_a_request_is_capped_in_size_and_must_be_json(server):
    def status(content, kind="application/json"):
        return server.post("/api/offer", content=content, headers={"content-type": kind}).status_code

    large = json.dumps({"a": "x" * streams.MOST_BYTES}).encode()
    assert (status(b"{}"), status(large), status(iter([large[:9], large[9:]]))) == (200, 413, 413)
    assert [status(bad) for bad in (b"[]", b"{", b"\xff", b"[" * 100_000)] == [400] * 4
    assert (status(b"{}", "text/plain"), server.post("/api/rm", json={}).status_code) == (415, 404)


def test_numbers_of_games_are_capped(server):
    position = {"position": "red:z3,z5 yellow:z1,H", "held": ["1"]}
    for request, body in (("analyse", position), ("design", {"draft": server.draft()})):
        assert "1,000,000" in server.ask(request, games="2M", **body)["error"]
    assert server.ask("analyse", games="1M", **position)["advice"]["games"] == 38_415


@pytest.mark.parametrize(
    "text",
    [
        'base = "other.toml"',
        'base = "./classic"',
        'deck = "deck.csv"',
        '" Deck\\u0000" = "deck.csv"',
        'deck = "a=1.csv"',
        '[for_players.2]\ndeck = "deck.csv"',
        '"for_players.2.deck" = "deck.csv"',
    ],
)
def test_an_uploaded_file_can_name_no_other_file(text, server):
    for name, content in {
        "other.toml": "pawns = 1",
        "classic": "pawns = 1",
        "deck.csv": "6,4",
        "a=1.csv": "6,4",
    }.items():
        write(name, content)
    error = server.ask("form", name="a.toml", file=base64.b64encode(text.encode()).decode())["error"]
    assert re.search("must be an edition|deck names a file", error)


def test_no_request_can_name_a_path_or_code(server, cli):
    write("trap.py", TRAP), write("mine.toml", "pawns = 1"), write("spin", "pawns = 1"), write("deck.csv", "6,4")
    cli("play greedy --out elsewhere")
    by_size = [{"players": 4, "key": "deck", "value": "deck.csv"}]
    for request, body in [
        ("analyse", {"rules": "mine.toml"}),
        ("analyse", {"rules": "trap.py"}),
        ("analyse", {"judge": "trap.py"}),
        *(("new-game", {"seats": [{}, {"strategy": name}]}) for name in ("trap.py", "sloppy:trap.py", "a=trap.py")),
        *(("design", {"draft": server.draft(**more)}) for more in ({"base": "mine.toml"}, {"deck": "deck.csv"})),
        ("design", {"draft": server.draft(for_players=by_size)}),
        ("download", {"draft": server.draft(), "what": "brief", "goals": ["per_game(bumped > 0)<=1"]}),
        *((request, {"game": name}) for request in ("game", "review") for name in ("../elsewhere", str(Path.cwd()))),
    ]:
        assert "fault" not in server.ask(request, games=4, **body)["error"], body
    assert server.draft("spin")["pawns"] == 4
    named = server.ask("download", draft=server.draft(name="../../x y"), what="rules")["download"]["name"]
    game = server.ask("new-game", seats=[{"name": "trap.py"}, {"name": "../x"}])["begun"]
    assert (named, len(server.ask("game", game=game)["game"]["seats"])) == ("x-y.toml", 2)
    assert not Path("sprung").exists()


def test_a_game_that_a_plug_in_played_never_runs_it(server, cli):
    cli("play", write("trap.py", TRAP), "--out", "runs/with-code")
    Path("sprung").unlink()
    game = server.ask("game", game="with-code")["game"]
    assert server.ask("game", game="with-code", version=game["version"], entry="move", move=0)["game"]["moves_made"]
    assert not Path("sprung").exists()


VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 1e400, 2.5, 10**30, "", "x", "7", "red", "red:S yellow:4", "\ud800", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "at", "does"]), inner),
    max_leaves=3,
)
KEYS = "rules draft position turn held step pawn spot token players seed judge seats table game move entry file name"


def paths_in(data, above=()):
    items = data.items() if isinstance(data, dict) else enumerate(data[:1]) if isinstance(data, list) else ()
    return [path for key, value in items for path in [(*above, key), *paths_in(value, (*above, key))]]


def test_nonsense_gets_one_line_and_never_a_fault(server):
    good = json.dumps(server.draft("spin", opening=[{"colour": "red", "pawns": "4"}]))

    def check(request, body):
        content, headers = json.dumps(body | {"games": 1}), {"content-type": "application/json"}
        answer = server.post(f"/api/{request}", content=content, headers=headers).raise_for_status().text
        assert "has a fault" not in answer

    @settings(max_examples=150)
    @given(st.sampled_from(sorted(HANDLERS)), st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3))
    def any_request(request, body):
        check(request, body)

    @settings(max_examples=300)
    @given(st.sampled_from(paths_in(json.loads(good))), VALUES)
    def any_draft(path, value):
        inner = draft = json.loads(good)
        for key in path[:-1]:
            inner = inner[key]
        inner[path[-1]] = value
        check("download", {"rules": "spin", "draft": draft, "what": "rules"})

    any_request(), any_draft()


def test_a_dropped_request_stops_its_work_and_too_many_are_refused(server, monkeypatch):
    def at_work():
        return [thread for thread in threading.enumerate() if thread.name == "request"]

    monkeypatch.setattr(streams, "MOST_AT_ONCE", 1)
    endless = {"draft": server.draft(pawns=8, hand=5), "games": "1M"}  # This would take many minutes.
    wait_for(lambda: not at_work())
    with server.stream("POST", "/api/design", json=endless) as answer:
        lines = answer.iter_lines()
        assert "drawn" in next(lines)
        assert (len(at_work()), server.post("/api/offer", json={}).status_code) == (1, 503)
    wait_for(lambda: not at_work(), seconds=60)
    assert "offer" in server.ask("offer")


@pytest.mark.slow
def test_the_command_listens_on_the_loopback_address_alone_with_a_new_token(cli):
    servers = [started("serve", "--no-browser", "--port", 0) for _ in range(2)]
    try:
        found = [
            re.fullmatch(r"http://127.0.0.1:(\d+)/\?token=(\S{30,})\n", each.stdout.readline()) for each in servers
        ]
        assert found[0][2] != found[1][2]
        assert "<title>simsorry" in httpx.get(found[0][0].strip(), timeout=60, trust_env=False).text
        busy = cli("serve --no-browser --port", found[0][1])
        assert (busy.status, busy.out, busy.err.count("\n"), "--port 0" in busy.err) == (2, "", 1, True)
        servers[0].send_signal(signal.SIGINT)
        assert (servers[0].wait(30), "Traceback" in servers[0].stderr.read()) == (130, False)
    finally:
        for each in servers:
            each.kill()


def test_the_socket_is_bound_to_the_loopback_address_and_the_usual_port_gives_way(cli, monkeypatch):
    bound = []
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: bound.extend(s.getsockname() for s in sockets))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("simsorry.web.server.USUAL_PORT", usual := taken.getsockname()[1])
        address = cli("serve --no-browser").out
    [(host, port)] = bound
    assert (host, port != usual, address.startswith(f"http://127.0.0.1:{port}/?token=")) == ("127.0.0.1", True, True)
