"""Telling which model of Raspberry Pi this computer is."""

from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")


def pi_model() -> str | None:
    """Return a name such as "Raspberry Pi 5 Model B Rev 1.0", or None on any other computer."""
    try:
        model = MODEL_FILE.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None
