"""Reports a failed device once, schedules retries, and reports when it works again."""

from firmware.errors import DeviceError
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned

RETRY_S = 3.0
"""This is short enough that a replugged device seems to work at once, and it costs little."""


class Health:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.retry_at: float | None = None
        """None while the device works."""

    def worth_trying(self, now: float) -> bool:
        return self.retry_at is None or now >= self.retry_at

    def failed(self, now: float, error: DeviceError) -> list[DeviceFailed]:
        is_news = self.retry_at is None
        self.retry_at = now + RETRY_S
        return [DeviceFailed(self._device, str(error))] if is_news else []

    def worked(self) -> list[DeviceReturned]:
        is_news = self.retry_at is not None
        self.retry_at = None
        return [DeviceReturned(self._device)] if is_news else []
