"""`emulate` as a process, and the commands and the plugin that take its port for a real one."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from firebayes.hil.link import Link
from firebayes.hil.ports import emulated_ports

FIREBAYES = [sys.executable, "-c", "from firebayes.cli import main; main()"]
AS_A_SCRIPTS_BACKGROUND_JOB = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]


@contextmanager
def emulate(folder, *arguments):
    command = [*AS_A_SCRIPTS_BACKGROUND_JOB, *FIREBAYES, "emulate", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def test_a_new_board_on_a_port(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test_mine.py").write_text(
        "def test_green(board):\n"
        "    board.wait_for_alarm('none', timeout_s=10)\n"
        "    assert board.leds() == {'green'}\n"
        "    assert ('OF', 'fire') in board.classify('flaming')\n"
        "def test_fault(board):\n"
        "    board.inject_fault('adc')\n"
    )
    with emulate(tmp_path, "--new", "--speed", "0") as (_, port):
        assert emulated_ports() == [port]
        assert cli("calibrate", "--port", port).out == "Calibrated and stored.\n"
        assert cli("calibrate", "--port", port, "--new-sensors").status == 0
        assert cli("verify", "flaming", "--on", port).out.endswith(" 0 mismatches\n")
        tests = [sys.executable, "-m", "pytest", "-rs", "--port", port]
        report = subprocess.run(tests, capture_output=True, text=True).stdout
    assert "1 passed, 1 skipped" in report
    assert "board.inject_fault needs the emulated board" in report


def test_a_refused_calibration_says_why(cli, tmp_path):
    with emulate(tmp_path, "--fault", "mq2-open", "--speed", "0") as (_, port):
        done = cli("calibrate", "--port", port)
    assert done.status == 1
    assert "a sensor has a fault" in done.err


def test_an_unread_port_holds_nothing_up(tmp_path):
    # 800 s are some 80 KB of lines, far more than a pty holds.
    with emulate(tmp_path, "flaming", "--speed", "0", "--seconds", "800") as (process, _):
        assert process.wait(120) == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_renode_ends_with_its_command(tmp_path, how):
    with emulate(tmp_path, "--new") as (process, port):
        with Link(port) as link:
            assert link.identify().fields["board"] == "stm32l151c8"
        family = psutil.Process(process.pid).children(recursive=True)
        assert any("Renode" in " ".join(member.cmdline()) for member in family)
        assert not [socket for member in family for socket in member.net_connections("inet")]
        process.send_signal(how)
        process.wait(30)
    deadline = time.monotonic() + 30
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert emulated_ports() == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("arguments", [["--speed", "0.001"], ["--fault", "mq3-open"], ["smok"]])
def test_bad_options_are_refused_before_renode_starts(cli, arguments):
    done = cli("emulate", *arguments)
    assert done.status == 2
    assert arguments[-1] in done.err


def test_a_speed_that_is_no_number_is_refused(cli):
    done = cli("emulate", "--speed", "nan")
    assert done.status == 2
    assert "--speed" in done.err
