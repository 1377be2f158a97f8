"""`minesweeper web`, and what it builds."""

import base64
import hashlib
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from random import Random
from urllib.request import urlopen

import pytest

from minesweeper_desktop.cli import main
from minesweeper_desktop.deploy.bundle import write_bundle
from minesweeper_desktop.web import interpreter
from minesweeper_desktop.web.driver import host_site
from minesweeper_desktop.web.page import hashlib as page_hashlib

ROOT = Path(__file__).resolve().parents[2]


def test_the_whole_site_is_under_a_megabyte(site_files):
    assert sum(map(len, site_files.values())) < 1_000_000


def test_every_link_and_anchor_of_the_pages_exists(site_files):
    for name in ("index.html", "building.html", "settings.html"):
        links = re.findall(
            r'(?:href|src)="(?!https:)([^"?#]*)[^"#]*#?([^"]*)"', site_files[name].decode()
        )
        assert len(links) > 3
        for path, anchor in links:
            data = site_files["index.html" if path == "./" else path or name]
            assert not anchor or f'id="{anchor}"'.encode() in data, (name, anchor)


def test_the_build_page_has_the_parts_the_wiring_and_the_bundle(page, tmp_path):
    page.get_by_role("link", name="Build one").click()
    page.get_by_role("cell", name="74AHCT125", exact=True).wait_for()
    page.get_by_alt_text("Wiring diagram").wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the firmware").click()
    write_bundle(tmp_path / "expected.zip")
    assert download.value.path().read_bytes() == (tmp_path / "expected.zip").read_bytes()


def test_the_interpreter_is_the_one_that_the_tests_pin():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    entry = packages["node_modules/@micropython/micropython-webassembly-pyscript"]
    assert entry["version"] == interpreter.VERSION
    assert base64.b64decode(entry["integrity"].removeprefix("sha512-")).hex() == interpreter.SHA512


@pytest.mark.parametrize(
    ("name", "cause"), [("a.tgz", "checksum is wrong"), ("b.tgz", "HTTPError")]
)
def test_a_missing_interpreter_is_named_with_its_remedy(tmp_path, monkeypatch, name, cause):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with (
        host_site({"a.tgz": b"other bytes"}, tmp_path) as url,
        pytest.raises(interpreter.InterpreterError, match=f"{cause}.*{url}{name}.*save it as"),
    ):
        interpreter.read_interpreter_files(url + name)


def test_output_replaces_only_an_earlier_copy_of_the_site(site_files, tmp_path, capsys):
    directory = tmp_path / "new" / "site"
    for _ in range(2):
        assert main(["web", "--output", str(directory)]) == 0
    assert {path: (directory / path).read_bytes() for path in site_files} == site_files

    (tmp_path / "index.html").write_text("mine")
    assert main(["web", "--output", str(tmp_path)]) == 1
    assert "index.html" in capsys.readouterr().err
    assert sorted(os.listdir(tmp_path)) == ["index.html", "new"]
    assert (tmp_path / "index.html").read_text() == "mine"


def test_web_serves_on_loopback_and_opens_the_browser(site_files, capsys):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = str(occupant.getsockname()[1])
        assert main(["web", "--port", port]) == 1
        assert "Choose another with --port" in capsys.readouterr().err
    command = [Path(sys.executable).with_name("minesweeper"), "web", "--port", port]
    environment = os.environ | {"BROWSER": "echo opened %s"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = f"http://127.0.0.1:{port}/"
            assert url in process.stdout.readline()
            assert process.stdout.readline() == f"opened {url}\n"
            with urlopen(url) as response:
                assert response.read() == site_files["index.html"]
        finally:
            process.terminate()


def test_the_pages_sha1_agrees_with_the_standard_library():
    rng = Random(1)
    for data in map(rng.randbytes, range(200)):
        assert page_hashlib.new("sha1", data).digest() == hashlib.sha1(data).digest()
