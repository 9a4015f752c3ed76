"""The simulated devices that `demo` runs on."""

from pathlib import Path

from calibration.fit import fit_kit
from calibration.kit import Kit
from firmware.errors import DeviceError
from pi_app import real_devices
from pi_app.runtime.devices import Devices
from pi_app.settings import Settings
from pi_app.sim.announcers import SimulatedSpeaker, SimulatedVoice
from pi_app.sim.board import Board
from pi_app.sim.kit import write_kit
from pi_app.sim.simulation import Simulation
from pi_app.storage.data_folder import DataFolder


def simulated_devices(simulation: Simulation) -> Devices:
    return Devices(
        table=simulation,
        camera=lambda: simulation.table.camera,
        fps=simulation.table.board.fps,
        halls=simulation.wiring.halls,
        buttons=simulation.wiring.buttons,
        ring=simulation.ring,
        speaker=simulation.speaker,
        voice=simulation.voice,
    )


def audible(settings: Settings, folder: DataFolder) -> tuple[SimulatedSpeaker, SimulatedVoice]:
    """Return a speaker and a voice that also sound on this computer, if it can."""
    if speaker := real_devices.speaker(settings):
        try:
            speaker.check()
            return SimulatedSpeaker(speaker), SimulatedVoice(real_devices.voice(settings, folder))
        except DeviceError:
            speaker.close()
    return SimulatedSpeaker(), SimulatedVoice()


def learn_board(board: Board, folder: DataFolder) -> Path:
    """Calibrate from rendered pictures, as `calibrate --kit` does. Return the profile's path."""
    write_kit(board, folder.kit)
    fit_kit(Kit.open(folder.kit)).save(folder.profile)
    return folder.profile
