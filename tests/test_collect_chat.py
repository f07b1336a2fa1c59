# ruff: noqa: F811
import shutil
import signal
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND
from services import (  # noqa: F401
    HANG_UP,
    TOKEN,
    Twitch,
    collection,
    gather,
    gathering,
    held,
    offline,
    said,
    until,
)

from moodline.errors import InputError, ServiceError
from moodline.sources.networks.choice import network_feed
from moodline.store import Store

pytestmark = pytest.mark.usefixtures("offline")
NGIRCD = shutil.which("ngircd") or shutil.which("ngircd", path="/usr/sbin")


@pytest.fixture
def twitch(offline, monkeypatch):
    with Twitch() as server:
        monkeypatch.setenv("MOODLINE_TWITCH_URL", server.url)
        yield server


@pytest.fixture
def ngircd(offline, monkeypatch):
    """A real IRC server with a password. Gives its port."""
    if not NGIRCD:
        pytest.skip("ngircd is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("ngircd.conf").write_text(
        f"[Global]\nName = irc.test\nInfo = test\nListen = 127.0.0.1\nPorts = {port}\n"
        f"Password = {TOKEN}\nMotdPhrase = hello\n[Limits]\nMaxPenaltyTime = 0\n"
        "[Options]\nDNS = no\nIdent = no\nPAM = no\n[Channel]\nName = #closed\nModes = i\n"
    )
    command = [NGIRCD, "--nodaemon", "--config", str(Path("ngircd.conf").resolve())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Now listening" in line for line in server.stdout)
            monkeypatch.setenv("MOODLINE_IRC_URL", f"irc://127.0.0.1:{port}")
            monkeypatch.setenv("IRC_PASSWORD", TOKEN)
            yield port
        finally:
            server.kill()


def test_a_real_irc_servers_channel_is_read_but_not_its_private_messages(ngircd, collection):
    with socket.create_connection(("127.0.0.1", ngircd), 60) as asha, asha.makefile("rb") as heard:
        asha.sendall(f"PASS {TOKEN}\r\nNICK asha\r\nUSER asha 0 * :A\r\nJOIN #Room\r\n".encode())
        assert any(b"JOIN" in line for line in heard)
        with gathering(network_feed("irc", "live", "room"), collection):
            nick = next(line for line in heard if b"JOIN" in line)[1:].partition(b"!")[0]
            asha.sendall(b"PRIVMSG %s :a secret\r\n" % nick)
            for text in (b"wow", b"wow", b"\x01ACTION cheers\x01", b"\x0304,01caf\xe9\x0f"):
                asha.sendall(b"PRIVMSG #Room :%s\r\n" % text)
            until(lambda: held(collection) == ["wow", "wow", "cheers", "café"])
    assert set(held(collection, "author")) == {"asha"}


def test_a_real_irc_servers_refusals_name_their_cause(ngircd, collection, monkeypatch):
    with pytest.raises(ServiceError, match="refused us #closed"):
        gather(network_feed("irc", "live", "#closed"), collection)
    monkeypatch.setenv("IRC_PASSWORD", "wrong")
    with pytest.raises(ServiceError, match="refused the login"):
        gather(network_feed("irc", "live", "#room"), collection)


def test_five_hundred_people_typing_one_word_are_five_hundred_posts(twitch, collection):
    twitch.send(*(said(f"m{n}", "LOL", f"user{n}") for n in (0, *range(500))))
    counts = gather(network_feed("twitch", "live", "#Chan", 501), collection)
    assert counts.sentence() == "500 stored, 1 duplicate"
    assert held(collection, "time")[0].isoformat() == "2026-01-05T10:00:00+00:00"
    assert twitch.requests[0].startswith("NICK justinfan")
    assert "CAP REQ :twitch.tv/tags twitch.tv/commands" in twitch.requests


def test_twitch_is_answered_rejoined_and_obeyed(twitch, collection):
    twitch.send(said("m0", "yesterday", "cy"))
    gather(network_feed("twitch", "live", "chan", 1), collection)
    until(lambda: not twitch.listeners)
    with gathering(network_feed("twitch", "live", "chan"), collection):
        twitch.send("PING :tmi.twitch.tv", said("m1", "one"), "PRIVMSG", "@ :", "\udcff QUIT")
        until(lambda: any(line.startswith("PONG") for line in twitch.requests))
        twitch.send(
            ":tmi.twitch.tv RECONNECT", said("m2", "two", "bo"), HANG_UP, said("m3", "three")
        )
        until(lambda: held(collection) == ["yesterday", "one", "two", "three"])
        twitch.send("@login=asha;target-msg-id=m1 :tmi.twitch.tv CLEARMSG #chan :one")
        twitch.send("@target-user-id=7 :tmi.twitch.tv CLEARCHAT #chan :bo")
        until(lambda: held(collection) == ["yesterday", "three"])
        twitch.send(":tmi.twitch.tv CLEARCHAT #chan")
        until(lambda: held(collection) == ["yesterday"])


@pytest.mark.parametrize(
    ("line", "message"),
    [(":tmi.twitch.tv NOTICE * :Login authentication failed", "login"), ("a" * 200_000, "limit")],
    ids=["login", "endless line"],
)
def test_a_chat_that_cannot_be_read_ends_with_its_cause(twitch, collection, line, message):
    twitch.send(line)
    with pytest.raises(ServiceError, match=message):
        gather(network_feed("twitch", "live", "chan"), collection)


def test_a_channel_cannot_carry_a_command_and_a_password_stays_with_its_server(
    twitch, collection, monkeypatch
):
    with pytest.raises(InputError, match="not a channel"):
        network_feed("irc", "live", "#a\r\nPRIVMSG b :hi")
    monkeypatch.setenv("IRC_PASSWORD", TOKEN)
    twitch.send(said("m1", "hello"))
    assert gather(network_feed("irc", "live", "chan", 1, server=twitch.url), collection).stored
    assert TOKEN not in str(twitch.requests)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_is_spoken_and_its_certificate_checked(collection, monkeypatch):
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with Twitch(tls) as server:
        monkeypatch.setenv("MOODLINE_TWITCH_URL", server.url)
        server.send(said("m1", "hello"))
        with pytest.raises(ServiceError, match="CERTIFICATE_VERIFY_FAILED"):
            gather(network_feed("twitch", "live", "chan", 1), collection)
        monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
        assert gather(network_feed("twitch", "live", "chan", 1), collection).stored == 1


def test_lines_are_stored_while_standard_input_is_open_and_ctrl_c_ends_cleanly():
    command = [*COMMAND, "collect", "stdin", "--engine", "fast"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with Store(create=True) as store, subprocess.Popen(command, **pipes) as process:
        collection = store.create("stdin")
        process.stdin.write(b"yes\n\nyes\n")
        process.stdin.flush()
        until(lambda: held(collection) == ["yes", "yes"])
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert process.communicate() == (b"stdin: 2 stored, 1 empty.\n", b"")
