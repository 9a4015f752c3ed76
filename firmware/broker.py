"""A connection to an MQTT broker, which reconnects by itself and never blocks its caller."""

import ssl
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from firmware.errors import DeviceError

KEEP_ALIVE_S = 15
"""The broker publishes the last will once it has heard nothing for 1.5 times this."""
LEAST_RETRY_S, MOST_RETRY_S = 1, 8
FRESH_S = 10.0
"""An event waits this long for a connection. Sent later, it would switch a lamp unexpectedly."""
MOST_WAITING = 100
CHECK_S = 6.0
OFFLINE_TIMEOUT_S = 0.5

_CURE = "See that it is running, and check the host, the port and whether it wants TLS."
_NO_ANSWER = f"has hung up, or does not answer. {_CURE}"


class Broker:
    def __init__(
        self, host: str, port: int, username: str, password: str, *, tls: bool, client_id: str = ""
    ) -> None:
        self.fault: str | None = None
        """Why there is no connection. It is None until the first try has failed."""
        self._address = host, port
        self._name = f"The MQTT broker at {host}:{port}"
        self._lock = threading.RLock()
        self._connected = self._closed = False
        self._tried = threading.Event()
        self._retained: dict[str, str] = {}
        self._waiting: deque[tuple[float, str, str]] = deque(maxlen=MOST_WAITING)
        self._handlers: Mapping[str, Callable[[bytes], None]] = {}
        self._status_topic = ""
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id)
        client.on_connect, client.on_connect_fail = self._on_connect, self._on_connect_fail
        client.on_disconnect, client.on_message = self._on_disconnect, self._on_message
        client.reconnect_delay_set(LEAST_RETRY_S, MOST_RETRY_S)
        if username:
            client.username_pw_set(username, password or None)
        if tls:
            client.tls_set()

    def open(self, status_topic: str, handlers: Mapping[str, Callable[[bytes], None]]) -> None:
        """Begin to connect. Each topic's handler is called in another thread."""
        self._status_topic, self._handlers = status_topic, handlers
        self._client.will_set(status_topic, "offline", qos=1, retain=True)
        self.retain(status_topic, "online")
        self._start()

    def check(self) -> None:
        """Connect once, publishing nothing, and close. It may raise `DeviceError`."""
        with closing(self):
            self._start()
            if not self._tried.wait(CHECK_S):
                self._fail(_NO_ANSWER)
            if self.fault:
                raise DeviceError(self.fault)

    def retain(self, topic: str, payload: str) -> None:
        """Publish a retained value, and publish it again whenever the broker comes back."""
        with self._lock:
            if self._retained.get(topic) != payload:
                self._retained[topic] = payload
                if self._connected:
                    self._client.publish(topic, payload, retain=True)

    def repeat_retained(self) -> None:
        with self._lock:
            for topic, payload in self._retained.items():
                self._client.publish(topic, payload, retain=True)

    def publish(self, topic: str, payload: str) -> None:
        with self._lock:
            if self._connected:
                self._client.publish(topic, payload)
            else:
                self._waiting.append((time.monotonic(), topic, payload))

    def close(self) -> None:
        """Disconnect. The library's thread is not joined, since the broker may hold it up."""
        with self._lock:
            self._closed, sends_offline = True, self._connected and self._status_topic
        if sends_offline:  # a broker discards the last will of a client that disconnects cleanly
            with suppress(RuntimeError):  # the connection has just gone
                offline_message = self._client.publish(
                    self._status_topic, "offline", qos=1, retain=True
                )
                offline_message.wait_for_publish(OFFLINE_TIMEOUT_S)
        self._client.disconnect()

    def _start(self) -> None:
        self._client.connect_async(*self._address, keepalive=KEEP_ALIVE_S)
        self._client.loop_start()

    def _on_connect(
        self, client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any
    ) -> None:
        with self._lock:
            if self._closed:
                client.disconnect()
            elif code.is_failure:
                self._fail(f"has refused the table ({code}). Check the username and the password.")
            else:
                self._connected, self.fault = True, None
                for topic in self._handlers:
                    client.subscribe(topic)
                self.repeat_retained()
                while self._waiting:
                    at, topic, payload = self._waiting.popleft()
                    if time.monotonic() - at < FRESH_S:
                        client.publish(topic, payload)
                self._tried.set()

    def _on_connect_fail(self, *_: Any) -> None:
        error = sys.exception()  # the library calls this while it handles the error
        if isinstance(error, ssl.SSLCertVerificationError):
            self._fail(
                f"has a certificate that is not trusted ({error.verify_message}). "
                "Give the name on it as the host, and have this computer trust its authority."
            )
        else:
            cause = getattr(error, "strerror", None) or "timed out"
            self._fail(f"cannot be reached ({cause}). {_CURE}")

    def _on_disconnect(self, *_: Any) -> None:
        with self._lock:
            self._connected = False
        if not self.fault:  # a refusal that came first is the better explanation
            self._fail(_NO_ANSWER)

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        if not message.retain and (handle := self._handlers.get(message.topic)):
            handle(bytes(message.payload))  # a retained one would be obeyed at every connection

    def _fail(self, why: str) -> None:
        self.fault = f"{self._name} {why}"
        self._tried.set()
