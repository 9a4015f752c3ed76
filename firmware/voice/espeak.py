"""espeak-ng: a plain voice, but small, quick and in every Linux."""

import subprocess

from firmware.errors import DeviceError
from firmware.sound import Sound
from firmware.sound.wav import from_wav
from firmware.voice.tidy import plain_words, trimmed

WORDS_A_MINUTE = 140
"""The pace of speech. espeak-ng's default of 175 is hard to follow across a table."""
WORD_GAP = 1
"""The shortest pause between words. With none, "wins the round" is heard as "wins around"."""
TIMEOUT_S = 10.0


class Espeak:
    def __init__(self, code: str = "en") -> None:
        """Speak the language of this code, such as "de" or "pt_BR"."""
        self._code = code
        self._voice = "en-us" if code == "en" else code.lower().replace("_", "-")
        self.name = f"espeak-ng {self._voice} {WORDS_A_MINUTE} gap {WORD_GAP}"

    def synthesise(self, sentence: str, speed: float = 1.0) -> Sound:
        words = plain_words(sentence, self._code)
        if not words:
            return Sound(b"", sentence)
        pace = round(WORDS_A_MINUTE * speed)
        voice = [f"-v{self._voice}", f"-s{pace}", f"-g{WORD_GAP}"]
        try:
            spoken = subprocess.run(
                ["espeak-ng", "--stdin", "--stdout", "-b1", *voice],
                input=f"{words}\n".encode(),
                capture_output=True,
                check=True,
                timeout=TIMEOUT_S,
            )
            return trimmed(from_wav(spoken.stdout, sentence, streamed=True))
        except FileNotFoundError as error:
            raise DeviceError(
                "There is no voice. Run `sudo apt install espeak-ng` (on a Mac, "
                "`brew install espeak-ng`)."
            ) from error
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise DeviceError(f"espeak-ng failed ({error}). Install it again.") from error

    def close(self) -> None:
        """Do nothing, since each sentence has a process of its own."""
