"""A board as a device of Home Assistant, by its MQTT discovery. docs/home-assistant.md."""

import hashlib
import json
import platform
import re
import threading
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from firebayes.hil.monitor.broker import Broker, Connection
from firebayes.hil.monitor.rows import Row, row_of
from firebayes.hil.monitor.watch import News, Watch
from firebayes.trainer.base.errors import CheckFailed, InputError
from firebayes.trainer.logs.capture import Cycle
from firebayes.trainer.spec import rules
from firebayes.trainer.spec.live import Status
from firebayes.trainer.spec.units import CO, TICK_S

_EXPIRES_S = 30
"""Home Assistant's own time-out, for a monitor that hangs while its connection lives."""
_IDENTITY_WAIT_S = 2.5 * TICK_S
"""Three questions. A board whose RX is not wired never answers, and must still be heard."""


class _Entity(NamedTuple):
    """`key` is that of its value in the state."""

    component: str
    key: str
    name: str
    options: Mapping[str, str | int]
    needs_co: bool = False


def _reading(unit: str, digits: int, **options: str) -> dict[str, str | int]:
    return {
        "unit_of_measurement": unit,
        "state_class": "measurement",
        "suggested_display_precision": digits,
        **options,
    }


_DIAGNOSTIC = {"entity_category": "diagnostic"}
_ENTITIES = (
    _Entity("binary_sensor", "smoke", "Smoke", {"device_class": "smoke"}),
    _Entity("binary_sensor", "co", "Carbon monoxide", {"device_class": "carbon_monoxide"}, True),
    _Entity("binary_sensor", "fault", "Fault", {"device_class": "problem"}),
    _Entity("binary_sensor", "other_board", "Another board", {"device_class": "safety"}),
    _Entity("binary_sensor", "in_drill", "Drill", _DIAGNOSTIC),
    _Entity(
        "sensor", "temperature_c", "Temperature", _reading("°C", 1, device_class="temperature")
    ),
    _Entity("sensor", "humidity_pct", "Humidity", _reading("%", 0, device_class="humidity")),
    _Entity("sensor", "smoke_pct_m", "Smoke level", _reading("%/m", 1, icon="mdi:smoke")),
    _Entity(
        "sensor", "co_ppm", "CO level", _reading("ppm", 0, device_class="carbon_monoxide"), True
    ),
    _Entity("sensor", "co_scale", "CO scale", _DIAGNOSTIC, True),
    _Entity("sensor", "state", "State", _DIAGNOSTIC),
    _Entity("sensor", "faults", "Faults", _DIAGNOSTIC),
)
_LONGEST_STATE = 255


def state_of(news: News, status: Status) -> Row:
    """A row of `monitor --json`, and the binary sensors. None is Home Assistant's "unknown"."""

    def switch(is_on: bool, can_tell: bool = True) -> str | None:
        return "ON" if is_on else "OFF" if can_tell else None

    # `fire` takes the place of `co` in the alarm, but the CO has not gone.
    co_in_fire = status.alarm == "fire" and (status.co_ppm or 0) * CO.scale > rules.CO_ALARM
    row = row_of(news)
    return row | {
        "faults": str(row["faults"])[:_LONGEST_STATE],
        "smoke": switch(status.alarm == "fire", status.smoke_pct_m is not None),
        "co": switch(status.alarm == "co" or co_in_fire, status.co_ppm is not None),
        "fault": switch(status.alarm == "fault" or bool(status.faults)),
        "other_board": switch(bool(status.interconnect)),
        "in_drill": switch(status.drill),
    }


class _Device:
    """One board's topics, on a connection whose will marks it as unavailable."""

    def __init__(self, broker: Broker, node: str, name: str) -> None:
        self.node, self._name = node, name
        self._state_topic = f"firebayes/{node}/state"
        self._availability_topic = f"firebayes/{node}/availability"
        self._lock = threading.Lock()
        self._discovery: dict[str, str] = {}
        self._state: str | None = None
        self._retained: dict[str, str] = {}
        will = self._availability_topic, "offline"
        self.connection = Connection(broker, f"firebayes-{node}", will, self._connected)
        self.connection.start()

    def show(self, news: News, identity: Mapping[str, str]) -> None:
        with self._lock:
            self._state = None
            if isinstance(news.what, Cycle):
                self._state = json.dumps(state_of(news, news.what.status))
                self._discovery = self._describe(identity, news.what.status.has_co)
            self._publish()

    def _connected(self) -> None:
        """A broker that has restarted may have lost all that it retained."""
        with self._lock:
            self._retained = {}
            self._publish()

    def _publish(self) -> None:
        for topic, config in self._discovery.items():
            self._retain(topic, config)
        # Before `online`, so that no old state shows. Not retained, so that none outlives us.
        if self._state:
            self.connection.publish(self._state_topic, self._state)
        self._retain(self._availability_topic, "online" if self._state else "offline")

    def _retain(self, topic: str, payload: str) -> None:
        if self._retained.get(topic) != payload:
            self._retained[topic] = payload
            self.connection.publish(topic, payload, retain=True)

    def _describe(self, identity: Mapping[str, str], has_co: bool) -> dict[str, str]:
        """The configuration of each entity, by its topic. An empty one removes the entity."""
        facts = {"model": identity.get("board"), "sw_version": identity.get("firmware")}
        device = {"identifiers": [f"firebayes_{self.node}"], "name": self._name}
        configs = {}
        for entity in _ENTITIES:
            config = {
                "name": entity.name,
                "unique_id": f"firebayes_{self.node}_{entity.key}",
                "state_topic": self._state_topic,
                "value_template": f"{{{{ value_json.{entity.key} }}}}",
                "availability_topic": self._availability_topic,
                "expire_after": _EXPIRES_S,
                "device": device | {key: fact for key, fact in facts.items() if fact},
                "origin": {"name": "firebayes"},
                **entity.options,
            }
            topic = f"homeassistant/{entity.component}/firebayes_{self.node}/{entity.key}/config"
            configs[topic] = json.dumps(config) if has_co or not entity.needs_co else ""
        return configs


class Publisher(AbstractContextManager["Publisher"]):
    """Publishes the watched board under `name`, or else under its chip's own number."""

    def __init__(self, broker: Broker, name: str | None, watch: Watch) -> None:
        self._broker, self._name, self._watch = broker, name, watch
        self._device: _Device | None = None
        self._latest: News | None = None
        self._heard_first_at: float | None = None
        if name is not None:
            self._device = _Device(broker, _node_for(name), name)

    def __str__(self) -> str:
        return str(self._broker)

    def __exit__(self, error: object, *_: object) -> None:
        """A short run may end before the broker has answered, and must not pass for a success."""
        try:
            if error is None and self._latest:
                self._find_device(waited=True)
                assert self._device
                self._device.connection.await_first_answer()
                if not self._device.connection.has_connected:
                    raise CheckFailed(f"nothing was published: {self.check()}")
        finally:
            if self._device:
                self._device.connection.close()

    @property
    def is_connected(self) -> bool:
        return self._device is not None and self._device.connection.is_connected

    def take(self, news: News) -> None:
        self._latest = news
        if isinstance(news.what, Cycle):
            self._heard_first_at = self._heard_first_at or time.monotonic()
        if not self._find_device() and self._device:
            self._device.show(news, self._watch.identity)

    def check(self) -> str:
        """What keeps the broker from us, if anything. Raises InputError if waiting cannot help."""
        if not self._device:
            self._find_device()
            return ""
        return self._device.connection.check()

    def _find_device(self, waited: bool = False) -> bool:
        """Connect as the board that is on the port; True if that is a new one, now shown."""
        identity = self._watch.identity
        if self._name is not None or not self._latest:
            return False
        if self._heard_first_at and time.monotonic() - self._heard_first_at > _IDENTITY_WAIT_S:
            waited = True
        if not identity and (self._device or not waited):
            return False
        node = re.sub(r"\W", "", identity.get("chip", "").lower()) or _port_node(self._watch.port)
        if self._device and self._device.node == node:
            return False
        if self._device:
            self._device.connection.close()
        self._device = _Device(self._broker, node, f"Fire alarm {node}")
        self._device.show(self._latest, identity)
        return True


def _node_for(name: str) -> str:
    """Discovery topics take only these characters. Names that differ must stay apart."""
    if not name.strip() or not name.isprintable():
        raise InputError(f"--name {name!r}: give a name such as kitchen")
    plain = name.lower().replace(" ", "_")
    node = re.sub(r"[^a-z0-9_-]", "", plain)
    return node if node == plain else f"{node}_{_digest(name)}"


def _port_node(port: str) -> str:
    return _digest(f"{platform.node()} {port}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
