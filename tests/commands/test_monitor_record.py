import csv
import itertools
import json
import math
import os
import signal
import termios
from types import SimpleNamespace

import pytest
from fake_board import FakeBoard, live_line, read_until, wait_until
from rich.console import Console

from firebayes.hil.monitor import watch
from firebayes.hil.monitor.view import View, sparkline
from firebayes.trainer.logs.logfile import read_log
from firebayes.trainer.logs.reader import read_columns
from firebayes.trainer.spec import wire

FIRE = {"class": "OF", "alarm": "fire", "score": "0,384", "share": "10,70,20", "led": "red"}


@pytest.fixture
def fake(tmp_path):
    board = FakeBoard(tmp_path / "port")
    yield board
    board.close()


@pytest.fixture
def terminal():
    screen, device = os.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def test_piped_monitor_prints_a_log_and_counts_what_it_missed(fake, tmp_path):
    program = fake.start("monitor", "--seconds", 14)
    fake.say(live_line(2), live_line(4).replace(b"21.5", b"91.5"), live_line(6), live_line(12))
    fake.say(live_line(2, **FIRE))
    out, err = program.communicate(timeout=30)
    rows = list(csv.DictReader(out.splitlines()))
    assert [(row["time_s"], row["alarm"]) for row in rows] == [
        ("2", "none"),
        ("6", "none"),
        ("12", "none"),
        ("14", "fire"),
    ]
    assert (program.returncode, err) == (0, "lines damaged: 1, lost: 2; resets: 1\n")
    (tmp_path / "piped.csv").write_text(out)
    assert list(read_log(tmp_path / "piped.csv").temperature_c) == [21.5] * 4


def test_json_lines_go_on_after_unplugging(fake):
    program = fake.start("monitor", "--json")
    fake.say(live_line(50))
    assert json.loads(program.stdout.readline())["co_ppm"] is None
    fake.unplug()
    assert "unplugged" in program.stderr.readline()
    fake.plug_in()
    fake.wait_for_question()
    fake.say(live_line(2, material="burnt%20toast", **FIRE))
    row = json.loads(program.stdout.readline())
    assert (row["time_s"], row["share_smoke"], row["material"]) == (52, 70, "burnt toast")
    assert row["confidence"] == round(math.e**3 / (math.e**3 + 2), 3)
    program.send_signal(signal.SIGINT)
    assert program.wait(30) == 0


def test_a_freed_pty_is_never_opened_again(fake, monkeypatch):
    with watch.Watch(str(fake.port.resolve())) as following:
        monkeypatch.setattr(watch, "Link", lambda port: pytest.fail(f"opened {port}"))
        fake.unplug()
        fake.plug_in()
        assert list(itertools.islice(following.statuses(), 3)) == [None] * 3
        assert "unplugged" in following.trouble


def test_monitor_is_quiet_when_its_reader_leaves(fake):
    program = fake.start("monitor")
    program.stdout.close()
    fake.say(live_line(2))
    assert program.stderr.read() == ""


def test_a_timed_monitor_gives_up_on_a_silent_port(fake, cli, monkeypatch):
    monkeypatch.setattr(watch, "SILENCE_S", 0.1)
    status, _, err = cli("monitor", "--port", fake.port, "--seconds", 0.1)
    assert status == 1
    assert "is silent" in err


def test_the_only_usb_port_is_found(fake, monkeypatch):
    ports = [SimpleNamespace(device=str(fake.port), vid=1155), SimpleNamespace(vid=None)]
    monkeypatch.setattr("firebayes.hil.ports.comports", lambda: ports)
    with watch.Watch(None) as found:
        assert found.port == str(fake.port)


def test_the_view_shows_every_part_and_never_a_stale_all_clear(fake):
    def screen():
        console = Console(width=80)
        with console.capture() as capture:
            console.print(view)
        return capture.get()

    with watch.Watch(str(fake.port)) as following:
        view = View(following)
        fields = FIRE | {"buzzer": "t3", "faults": "dht11", "material": "[red]%1B[2J"}
        fake.say(live_line(2), live_line(4, smoke="9.00", **fields))
        for status in filter(None, following.statuses(4)):
            view.add(status)
    for part in ("FIRE", "open flame", "91%", "▁█", "70%", "● red", "○ green", "temporal-3"):
        assert part in screen()
    for part in ("low (measuring)", "dht11", "[red]?[2J"):
        assert part in screen()
    following.trouble = "unplugged"
    assert "last seen: FIRE" in screen()


def test_a_sparkline_keeps_noise_flat_and_leaves_gaps():
    assert sparkline([20, 20.1, math.nan, 20], least_span=5) == "▁▁ ▁"
    assert sparkline([0, 30, 70], least_span=5) == "▁▄█"


def test_keys_switch_the_label_and_the_terminal_is_restored(fake, terminal, tmp_path):
    screen, device = terminal
    before = termios.tcgetattr(device)
    log = tmp_path / "room.csv"
    program = fake.start("record", log, "--label", "nf", stdin=device, stderr=device)
    fake.say(live_line(2, state="warmup"), live_line(4))
    read_until(screen, "2 rows")
    for rows, key in enumerate((b"s", b"\x1bOA", b"O", b"u"), start=3):
        os.write(screen, key)
        read_until(screen, "q: end")
        fake.say(live_line(2 * rows))
        read_until(screen, f"{rows} rows")
    os.write(screen, b"q")
    assert program.stdout.read() == f"6 rows in {log}\n"
    assert list(read_log(log).label) == [-1, 0, 1, 1, 2, -1]
    assert termios.tcgetattr(device) == before


def test_a_killed_recording_keeps_every_finished_row(fake, tmp_path):
    log = tmp_path / "room.csv"
    program = fake.start("record", log, "--label", "SF")
    fake.say(live_line(2), live_line(4))
    wait_until(lambda: log.exists() and log.read_text().count("\n") == 3)
    program.kill()
    assert log.read_text() == (
        "time_s,temperature_c,smoke_pct_m,co_ppm,humidity_pct,label\n"
        "2,21.5,0.02,,40,SF\n4,21.5,0.02,,40,SF\n"
    )


def test_a_log_is_replaced_only_when_asked_and_only_by_rows(fake, cli, tmp_path):
    log = tmp_path / "room.csv"
    log.write_text("mine")
    status, _, err = cli("record", log, "--port", fake.port)
    assert (status, "--force" in err) == (2, True)
    assert cli("record", log, "--force", "--port", tmp_path / "no port").status == 2
    assert log.read_text() == "mine"
    program = fake.start("record", log, "--force", "--seconds", 2)
    fake.say(live_line(2))
    assert program.wait(30) == 0
    assert len(read_log(log)) == 1


def test_material_recordings_fill_a_training_folder(fake, tmp_path):
    for name in ("001.csv", "002.csv"):
        program = fake.start("record", tmp_path / "smells", "--material", "toast", "--seconds", 6)
        fake.say(live_line(2, ch="1,2"), wire.frame("2 id channels=NO2,a%2Cb scale=100"))
        fake.say(live_line(4, ch="150,-"), live_line(6, ch="175,25"))
        assert program.wait(30) == 0
        table = read_columns(tmp_path / "smells" / "toast" / name)
        assert (list(table.values["NO2"]), table.values["a,b"][1]) == ([1.5, 1.75], 0.25)


def test_a_material_needs_channels_and_a_plain_name(fake, cli, tmp_path):
    assert cli("record", tmp_path, "--material", "../toast", "--port", fake.port).status == 2
    program = fake.start("record", tmp_path, "--material", "toast")
    fake.say(live_line(2))
    assert "[material.channels]" in program.stderr.read()
    assert not (tmp_path / "toast").exists()
