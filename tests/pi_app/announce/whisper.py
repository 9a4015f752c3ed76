"""Whisper, as a listener. It is fetched on first use."""

from pathlib import Path

import numpy as np
import pytest

from firmware.sound import SAMPLE_RATE

RATE = 16_000
CPU_INFO = Path("/proc/cpuinfo")


class Whisper:
    def __init__(self, name):
        self._torch = pytest.importorskip("torch")
        transformers = pytest.importorskip("transformers")
        self._processor = transformers.WhisperProcessor.from_pretrained(name)
        # Half precision is several times as fast where the processor has it, and slow elsewhere.
        has_half = CPU_INFO.exists() and "avx512_bf16" in CPU_INFO.read_text()
        self._model = transformers.WhisperForConditionalGeneration.from_pretrained(
            name, dtype="bfloat16" if has_half else "float32"
        )

    def hear(self, sound):
        wave = np.pad(np.frombuffer(sound.samples, "<i2") / 32768, SAMPLE_RATE // 4)
        wave = np.fft.irfft(np.fft.rfft(wave), len(wave) * RATE // SAMPLE_RATE)
        features = self._processor(wave, sampling_rate=RATE, return_tensors="pt").input_features
        with self._torch.no_grad():
            return self._model.model.encoder(features.to(self._model.dtype))

    def write_down(self, heard, code="en"):
        tokens = self._model.generate(
            encoder_outputs=heard, language=code, task="transcribe", max_new_tokens=60
        )
        return self._processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    def likeliest(self, heard, code, texts):
        """Return the text that it would soonest have written down."""
        tokenizer = self._processor.tokenizer
        opening = ["<|startoftranscript|>", f"<|{code}|>", "<|transcribe|>", "<|notimestamps|>"]
        opening = tokenizer.convert_tokens_to_ids(opening)

        cache = None

        def log_chance(text):
            nonlocal cache
            words = tokenizer.encode(f" {text}", add_special_tokens=False)
            tokens = self._torch.tensor([opening + words])
            with self._torch.no_grad():
                decoded = self._model(encoder_outputs=heard, decoder_input_ids=tokens, cache=cache)
            cache = decoded.cache
            cache.crop(-len(tokens[0]))  # keeps what it made of the sound, and forgets the text
            chances = decoded.logits[0, len(opening) - 1 :].float().log_softmax(-1)
            return sum(float(chances[at, token]) for at, token in enumerate(words))

        return max(texts, key=log_chance)
