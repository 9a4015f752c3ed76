"""Publishes the table's state to an MQTT broker, in Home Assistant's discovery format.

docs/house.md has the topics and payloads, which are public. No name is ever part of a topic or of
a template, and the volume is all that the broker can change.
"""

import json
import re
import socket
from collections.abc import Iterable
from contextlib import suppress

from firmware.broker import Broker
from pi_app import __version__
from pi_app.announce.game_events import TYPES, GameEvents, Json, has_rounds, round_winners
from pi_app.language.text import _
from pi_app.messages.camera_orders import Watch
from pi_app.messages.inputs import Device, DeviceFailed, DeviceFound, DeviceReturned, Tick
from pi_app.messages.observations import BLINDING, Advice, Advised
from pi_app.messages.outcomes import SettingSaved, SettingsFault, VolumeChanged
from pi_app.messages.part import Message, Posted, is_due
from pi_app.messages.requests import SetVolume
from pi_app.settings import MqttSettings

GATHER_S = 0.03
"""A call sends a burst of messages. Publishing waits this long, so that speech goes first."""
NOT_CONNECTED = _("I cannot reach the MQTT broker, and will keep trying.")


def broker_for(settings: MqttSettings, client_id: str = "") -> Broker:
    host, port, password = settings.host, settings.port, settings.password.get_secret_value()
    return Broker(host, port, settings.username, password, tls=settings.tls, client_id=client_id)


def table_name() -> str:
    """Return the computer's name, which tells two tables in one house apart."""
    return re.sub("[^a-z0-9_-]", "_", socket.gethostname().lower().partition(".")[0])


class HomeAssistant:
    def __init__(self, settings: MqttSettings, devices: Iterable[Device], volume: float) -> None:
        self._settings = settings
        self._name = table_name()
        self._topic = f"timedisk/{self._name}"
        self._broker: Broker | None = None
        self._events = GameEvents()
        self._unsent: list[Json] = []
        self._send_at: float | None = 0.0
        self._failed = dict.fromkeys(sorted(devices), False)
        self._is_blind = False
        self._volume = volume
        self._asked_volume: float | None = None
        self._reported: str | None = None

    def deadline(self) -> float | None:
        has_news = self._broker and self._broker.fault != self._reported
        return 0.0 if has_news or self._asked_volume is not None else self._send_at

    def step(self, now: float, message: Message) -> list[Posted]:
        if not isinstance(message, Tick):
            if self._take(message) and self._send_at is None:
                self._send_at = now + GATHER_S
            return []
        broker = self._broker or self._open()
        if is_due(self._send_at, now):
            self._send(broker)
        posted: list[Posted] = []
        level, self._asked_volume = self._asked_volume, None
        if level is not None and level != self._volume:
            posted.append(SetVolume(level))
        if (fault := broker.fault) != self._reported:
            self._reported = fault
            posted += [
                SettingsFault("mqtt", NOT_CONNECTED, fault) if fault else SettingSaved("mqtt")
            ]
        return posted

    def close(self) -> None:
        if self._broker:
            self._send(self._broker)
            self._broker.close()

    def _open(self) -> Broker:
        # Reusing the id ends any connection left by a power cut, and that connection's last will.
        self._broker = broker = broker_for(self._settings, f"timedisk-{self._name}")
        handlers = {
            f"{self._topic}/volume/set": self._ask_volume,
            "homeassistant/status": lambda _status: broker.repeat_retained(),
        }
        broker.open(f"{self._topic}/status", handlers)
        return broker

    def _ask_volume(self, payload: bytes) -> None:
        with suppress(ValueError):
            if 0 <= (percent := float(payload)) <= 100:
                self._asked_volume = round(percent) / 100

    def _take(self, message: Message) -> bool:
        """Take in a message, and return whether there may be anything new to send."""
        game = self._events.game
        self._unsent += self._events.take(message)
        match message:
            case DeviceFailed(device) | DeviceReturned(device) | DeviceFound(device):
                self._failed[device] = isinstance(message, DeviceFailed)
                self._is_blind &= device is not Device.CAMERA
            case Advised(advice) if advice in BLINDING:
                self._is_blind = True
            case Advised(Advice.SEEING_AGAIN) | Watch():
                self._is_blind = False
            case VolumeChanged(level):
                self._volume = level
            case _:
                return self._events.game is not game or bool(self._unsent)
        return True

    def _send(self, broker: "Broker") -> None:
        config = json.dumps(discovery(self._name, self._failed))
        broker.retain(f"homeassistant/device/timedisk_{self._name}/config", config)
        broker.retain(f"{self._topic}/state", json.dumps(self._state()))
        for event in self._unsent:
            broker.publish(f"{self._topic}/event", json.dumps(event))
        self._unsent, self._send_at = [], None

    def _state(self) -> Json:
        game = self._events.game
        scores = game.state if has_rounds(game) else {}
        is_over = scores.get("phase") in ("toss", "over")
        return {
            "turn": next((seat.name for seat in game.seats if seat.to_play), None),
            "round": len(round_winners(game)) + (not is_over) if scores else None,
            "herds": scores.get("herds", {}),
            "faults": {
                device: has_failed or (device is Device.CAMERA and self._is_blind)
                for device, has_failed in self._failed.items()
            },
            "volume": round(100 * self._volume),
        }


def discovery(name: str, devices: Iterable[Device]) -> Json:
    """Return the one message that declares the table and all its entities."""
    topic, identity = f"timedisk/{name}", f"timedisk_{name}"

    def entity(platform: str, label: str, value: str, **more: object) -> Json:
        return {"platform": platform, "name": label, "value_template": f"{{{{ {value} }}}}", **more}

    # Home Assistant takes no state of over 255 letters.
    listed = "value_json.herds | items | map('join', ' ') | join(', ') | truncate(250) or None"
    components: dict[str, Json] = {
        "game": {
            "platform": "event",
            "name": "Game",
            "state_topic": f"{topic}/event",
            "event_types": TYPES,
        },
        "turn": entity("sensor", "Turn", "value_json.turn", icon="mdi:account"),
        "round": entity("sensor", "Round", "value_json.round", icon="mdi:counter"),
        "herds": entity(
            "sensor",
            "Herds",
            listed,
            icon="mdi:cow",
            json_attributes_topic=f"{topic}/state",
            json_attributes_template="{{ {'herds': value_json.herds} | to_json }}",
        ),
        "volume": entity(
            "number",
            "Volume",
            "value_json.volume",
            icon="mdi:volume-high",
            command_topic=f"{topic}/volume/set",
            min=0,
            max=100,
            unit_of_measurement="%",
        ),
    }
    for device in devices:
        components[f"{device}_fault"] = entity(
            "binary_sensor",
            f"{device.capitalize()} fault",
            f"'ON' if value_json.faults.get('{device}') else 'OFF'",
            device_class="problem",
            entity_category="diagnostic",
        )
    return {
        "device": {"identifiers": [identity], "name": "timedisk", "sw_version": __version__},
        "origin": {"name": "timedisk", "sw_version": __version__},
        "availability_topic": f"{topic}/status",
        "state_topic": f"{topic}/state",
        "components": {
            key: fields | {"unique_id": f"{identity}_{key}"} for key, fields in components.items()
        },
    }
