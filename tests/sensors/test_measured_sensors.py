"""Recordings of real metal-oxide sensors, through the whole device with the default settings."""

from benchmarks.sensors import count_sounding, nazir_leads


def test_every_measured_fire_sounds_before_the_commercial_detector(shared):
    leads = [lead_s for _, (lead_s, _) in nazir_leads(shared / "nazir")]
    assert len(leads) == 8
    assert min(leads) > 0


def test_quiet_rooms_stay_quiet(shared):
    paths = [*shared.glob("measured/rooms/*.csv"), *shared.glob("measured/vapours/background*")]
    assert len(paths) == 31
    assert count_sounding(paths)[0] == 0
