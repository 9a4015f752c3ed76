"""Recordings like a phone's, made by the encoders that PyAV carries."""

import functools
import io

import av
import numpy as np

RATE = 48_000
FORMATS = {
    "m4a": ("ipod", "aac"),
    "mp3": ("mp3", "libmp3lame"),
    "opus": ("ogg", "libopus"),
    "ogg": ("ogg", "vorbis"),
    "wav": ("wav", "pcm_s24le"),
}


@functools.cache
def recording(form="wav", *, hertz=440, seconds=0.5, level=0.3, pause_s=0.3, video=False):
    """A tone in stereo, in a room's noise, with a pause before and after it."""
    tone = level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)
    samples = np.pad(tone, round(pause_s * RATE))
    samples += np.random.default_rng(0).normal(0, level / 100, len(samples))
    frame = av.AudioFrame.from_ndarray(np.float32([samples, samples]), "fltp", "stereo")
    frame.sample_rate, frame.pts = RATE, 0
    container, codec = FORMATS[form]
    with av.open(file := io.BytesIO(), "w", container) as out:
        film = video and out.add_stream("mpeg4", 10, width=64, height=48)
        stream = out.add_stream(codec, RATE, options={"strict": "experimental"})
        if film:
            picture = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), "u1"))
            out.mux([*film.encode(picture), *film.encode()])
        out.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def pitch(sound):
    spectrum = np.abs(np.fft.rfft(np.frombuffer(sound.samples, "<i2")))
    return round(spectrum.argmax() / sound.seconds, -1)
