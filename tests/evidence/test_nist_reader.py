import functools
import hashlib
import http.server
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from firebayes.trainer.base.errors import InputError, ToolMissing
from firebayes.trainer.datasets import nist as reader
from firebayes.trainer.spec.units import CLASSES


def test_the_benchmark_has_its_published_size(nist):
    labels = np.concatenate([recording.log.label for recording in nist])
    assert (len(nist), len({recording.log.fire for recording in nist})) == (68, 19)
    assert np.bincount(labels[labels >= 0]).tolist() == [9248, 4042, 342]


def test_raw_files_reproduce_the_reference_logs(nist, shared):
    for recording in nist:
        log = recording.log
        expected = pd.read_csv(shared / "nist/logs" / f"{log.name}.csv", keep_default_na=False)
        assert np.array([*CLASSES, ""])[log.label].tolist() == expected.pop("label").tolist()
        for column in expected:
            np.testing.assert_allclose(getattr(log, column), expected[column], rtol=0, atol=1e-9)


def test_raw_files_reproduce_the_commercial_alarm_times(nist, shared):
    found = pd.DataFrame(
        [(each.log.name, each.kind, each.photo_s, each.ion_s) for each in nist],
        columns=["log", "kind", "photo_s", "ion_s"],
    )
    pd.testing.assert_frame_equal(found, pd.read_csv(shared / "nist/alarms.csv"))


def test_an_unknown_recording_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"'SDC41_C'.*SDC41_\[ABD\]"):
        reader.recording("SDC41_C")


def test_a_folder_without_the_files_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("FIREBAYES_NIST", str(tmp_path))
    with pytest.raises(ToolMissing, match=r"holds no NIST_Dunes_2000_SDC01\.csv"):
        reader.recordings()


def test_a_changed_file_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("FIREBAYES_NIST", str(tmp_path))
    (tmp_path / "NIST_Dunes_2000_SDC41.csv").write_text("TIME\n")
    with pytest.raises(InputError, match="SHA-256"):
        reader.recording("SDC41_B")


MADE_UP_FIRE = b"""TIME , TCA_1, CO2A, Pho1A, Ion1A
0, 20.0, 500, 200, 6.0
10, 20.0, 500, 200, 6.0
20, 20.0, 500, 200, 6.0
30, 31.0, 600, 600, 4.0
40, -6999, 700, -6999, 3.0
"""


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback stand-in for the repository, which holds one made-up fire."""
    fire = replace(reader._fires()[1], sha256=hashlib.sha256(MADE_UP_FIRE).hexdigest())
    fire = replace(fire, stations="A")
    (tmp_path / fire.file).write_bytes(MADE_UP_FIRE)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01]).start()
        monkeypatch.delenv("FIREBAYES_NIST", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(reader, "URL", f"http://127.0.0.1:{httpd.server_port}/{{file}}")
        monkeypatch.setattr(reader, "cache_dir", lambda: tmp_path / "cache")
        monkeypatch.setattr(reader, "_fires", lambda: [fire])
        yield tmp_path / fire.file
        httpd.shutdown()


def test_a_file_is_downloaded_once(server):
    reader.recordings()
    server.unlink()
    (recording,) = reader.recordings()
    assert recording.log.temperature_c.tolist() == [20, 20, 20, 31, 31]
    assert recording.log.smoke_pct_m.tolist() == [0, 0, 0, 6.8, 81.6]
    assert recording.log.co_ppm.tolist() == [0, 0, 0, 13, 26]
    assert (recording.photo_s, recording.ion_s) == (30, 30)


def test_a_damaged_download_is_not_kept(server):
    server.write_bytes(MADE_UP_FIRE[:-5])
    with pytest.raises(ToolMissing, match="SHA-256 differs"):
        reader.recordings()
    assert not list(server.parent.glob("cache/nist/*"))


def test_a_failed_download_says_in_one_line_what_to_do(server):
    server.unlink()
    with pytest.raises(ToolMissing, match=r"^[^\n]*cannot be downloaded.*FIREBAYES_NIST[^\n]*$"):
        reader.recordings()
