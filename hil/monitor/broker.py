"""A connection to an MQTT broker that only publishes, and that comes back by itself."""

import os
import ssl
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from firebayes.trainer.base.errors import InputError

try:
    from paho.mqtt.client import Client
    from paho.mqtt.enums import CallbackAPIVersion
    from paho.mqtt.reasoncodes import ReasonCode
except ImportError:
    raise InputError("--mqtt needs paho-mqtt: pip install 'paho-mqtt>=2'") from None

USERNAME = "FIREBAYES_MQTT_USERNAME"
PASSWORD = "FIREBAYES_MQTT_PASSWORD"
AUTHORITY = "FIREBAYES_MQTT_CA"

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_KEEPALIVE_S = 10
"""The broker sends the will after one and a half times this without a word from us."""
_LONGEST_RETRY_S = 8
_GOODBYE_S = 3
_LOGIN_REFUSED = ("Not authorized", "Bad user name or password")


@dataclass(frozen=True)
class Broker:
    """Where the broker is, and how to get in."""

    host: str
    port: int
    tls: ssl.SSLContext | None
    username: str | None = field(repr=False)
    password: str | None = field(repr=False)

    @classmethod
    def at(cls, url: str) -> Self:
        """No message repeats `url`: a mistyped one may hold a password anywhere."""
        if "@" in url:
            raise InputError(
                f"--mqtt takes no credentials, as others can see a command line; "
                f"set {USERNAME} and {PASSWORD}"
            )
        try:
            parts = urlsplit(url)
            host, port = parts.hostname or "", parts.port or _PORTS.get(parts.scheme)
            host.encode("idna")
        except ValueError:
            host = ""
        if not host or parts.scheme not in _PORTS or parts.path.strip("/") or parts.query:
            raise InputError("--mqtt: write mqtt://HOST[:PORT], or mqtts://HOST[:PORT] for TLS")
        assert port is not None
        username, password = (os.environ.get(name) or None for name in (USERNAME, PASSWORD))
        if password and not username:
            raise InputError(f"{PASSWORD} is set, but {USERNAME} is not")
        return cls(host, port, _tls() if parts.scheme == "mqtts" else None, username, password)

    def __str__(self) -> str:
        return f"the MQTT broker at {self.host}:{self.port}"


def _tls() -> ssl.SSLContext:
    authority = os.environ.get(AUTHORITY) or None
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise InputError(f"{AUTHORITY}: {authority} is no file of PEM certificates") from error


class Connection:
    """Works in a thread of its own, from which it calls `on_connect` each time that it gets in.

    `will` is a topic and its retained payload, which subscribers get however this program ends.
    """

    def __init__(
        self, broker: Broker, client_id: str, will: tuple[str, str], on_connect: Callable[[], None]
    ) -> None:
        self._trouble = ""
        self.has_connected = False
        self._broker, self._will, self._on_connect = broker, will, on_connect
        self._mistake = ""
        self._first_answer = threading.Event()
        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id)
        client.will_set(*will, qos=1, retain=True)
        client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        client.reconnect_delay_set(max_delay=_LONGEST_RETRY_S)
        client.on_connect = self._answered
        client.on_connect_fail = self._failed
        client.on_disconnect = self._dropped
        client.connect_async(broker.host, broker.port, _KEEPALIVE_S)

    def start(self) -> None:
        self._client.loop_start()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected()

    def await_first_answer(self) -> None:
        if not self._first_answer.wait(_KEEPALIVE_S):
            self._trouble = f"{self._broker} does not answer"

    def check(self) -> str:
        """Why we are not in just now, if so. A login or certificate that was never good raises."""
        if self._mistake and not self.has_connected:
            raise InputError(self._mistake)
        return self._trouble

    def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        """Nothing is queued for later, when it would pass for the present state."""
        if self.is_connected:
            self._client.publish(topic, payload, retain=retain)

    def close(self) -> None:
        """A broker drops the will of a client that says goodbye, so we send it ourselves."""
        with suppress(RuntimeError):  # Not connected, so the broker has sent it.
            self._client.publish(*self._will, qos=1, retain=True).wait_for_publish(_GOODBYE_S)
        self._client.disconnect()
        self._client.loop_stop()

    def _answered(self, client: Client, data: Any, flags: Any, code: ReasonCode, _: Any) -> None:
        if not code.is_failure:
            self.has_connected, self._trouble = True, ""
            self._on_connect()
        elif str(code) in _LOGIN_REFUSED:
            self._trouble = f"{self._broker} refused the login; check {USERNAME} and {PASSWORD}"
            self._mistake = self._trouble
        else:
            self._trouble = f"{self._broker} refused the connection: {code}"
        self._first_answer.set()

    def _failed(self, *_: Any) -> None:
        error = sys.exception()  # paho passes no cause, but calls us while it handles it.
        if isinstance(error, ssl.SSLCertVerificationError):
            self._mistake = self._trouble = (
                f"{self._broker} is not trusted: {error.verify_message.rstrip('.')}; "
                f"name the file of its authority's certificate in {AUTHORITY}"
            )
        else:
            cause = getattr(error, "strerror", None) or error
            self._trouble = f"cannot reach {self._broker}: {cause}"
        self._first_answer.set()

    def _dropped(self, *_: Any) -> None:
        self._trouble = self._trouble or f"{self._broker} has closed the connection"
        self._first_answer.set()
