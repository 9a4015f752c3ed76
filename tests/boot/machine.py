"""A card booted in qemu-system, with no network card.

Its clock counts instructions, a thousand million to the second. So it is a slow computer with one
core, however fast or busy the host is.
"""

import base64
import contextlib
import json
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.boot import cards
from tests.boot.computer import Computer, wait_until

PORTS = {"agent": "org.qemu.guest_agent.0", "room": "room"}


class Machine(Computer):
    def __init__(self, image: Path, *, stick: Path | None = None) -> None:
        self._stick = stick
        self.image = image
        self.console = image.with_name("console.txt")
        self.room: socket.socket

    @contextlib.contextmanager
    def powered(self, *, write_log: Path | None = None) -> Iterator[None]:
        """Boot, and at the end of the block pull the plug."""
        with contextlib.ExitStack() as stack:
            (agent, far_agent), (self.room, far_room) = socket.socketpair(), socket.socketpair()
            ports = {"agent": far_agent.fileno(), "room": far_room.fileno()}
            for end in (agent, self.room):
                stack.enter_context(end).settimeout(900)
            with far_agent, far_room:
                qemu = subprocess.Popen(self._qemu(ports, write_log), pass_fds=[*ports.values()])
            stack.enter_context(qemu)
            stack.callback(qemu.kill)
            self._agent = stack.enter_context(agent.makefile("rw"))
            yield

    def _qemu(self, ports: dict[str, int], write_log: Path | None) -> list:
        # The host need not really flush: the log has the flushes, and cuts are made from that.
        file = {"driver": "file", "cache": {"no-flush": True}}
        card = {**file, "filename": str(self.image)}
        if write_log:
            write_log.write_bytes(b"")
            log = {**file, "filename": str(write_log)}
            card = {"driver": "blklogwrites", "file": card, "log": log}
        command = [
            "qemu-system-x86_64", "-nodefaults", "-display", "none", "-no-reboot", "-nic", "none",
            "-accel", "tcg", "-icount", "shift=0", "-cpu", "Nehalem", "-m", "1G",
            "-kernel", *cards.machine().glob("boot/vmlinuz-*"),
            "-initrd", *cards.machine().glob("boot/initrd.img-*"),
            "-append", "root=/dev/vda rw console=ttyS0 mitigations=off cryptomgr.notests",
            "-serial", f"file:{self.console}",
            "-blockdev", json.dumps({**card, "node-name": "card"}),
            "-device", "virtio-blk,drive=card", "-device", "virtio-rng", "-device", "virtio-serial",
        ]  # fmt: skip
        if self._stick:
            command += ["-drive", f"if=none,id=stick,format=raw,file={self._stick}"]
            command += ["-device", "qemu-xhci", "-device", "usb-storage,drive=stick"]
        for port, descriptor in ports.items():
            command += ["-chardev", f"socket,id={port},fd={descriptor}"]
            command += ["-device", f"virtserialport,chardev={port},name={PORTS[port]}"]
        return command

    def _execute(self, command):
        started = self._ask("guest-exec", path=command[0], arg=command[1:], capture_output=True)

        def ending():
            status = self._ask("guest-exec-status", pid=started["pid"])
            return status["exited"] and status

        ended = wait_until(ending, 1800)
        return ended.get("exitcode", -1), base64.b64decode(ended.get("out-data", "")).decode()

    def _ask(self, command: str, **arguments: object) -> dict:
        named = {name.replace("_", "-"): value for name, value in arguments.items()}
        print(json.dumps({"execute": command, "arguments": named}), file=self._agent, flush=True)
        return json.loads(self._agent.readline())["return"]
