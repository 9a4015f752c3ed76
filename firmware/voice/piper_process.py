"""The program that runs Piper. Nothing else imports Piper, so its memory and licence stay apart.

For each line on standard input, a speed and then the text, it writes a HEADER and then the samples.
"""

import os
import struct
import sys

HEADER = struct.Struct("<II")
"""The sample rate, and the number of bytes to follow."""
NICENESS = 15
"""Piper takes every core, and the camera must not lose a frame to it."""
SYNTHESIS_OPTIONS = {"length_scale": 1.05, "noise_scale": 0.0, "noise_w_scale": 0.0}
"""Noise is off. With it a sentence varies, and one that came out slurred would be cached."""


def main(model: str) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the samples

    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(model)
    for line in sys.stdin.buffer:
        speed, _, text = line.decode().partition(" ")
        length_scale = SYNTHESIS_OPTIONS["length_scale"] / float(speed)
        options = {**SYNTHESIS_OPTIONS, "length_scale": length_scale}
        config = SynthesisConfig(**options)  # type: ignore[arg-type, unused-ignore]
        chunks = voice.synthesize(text.strip(), syn_config=config)
        samples = b"".join(chunk.audio_int16_bytes for chunk in chunks)
        answers.write(HEADER.pack(voice.config.sample_rate, len(samples)) + samples)
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1])
