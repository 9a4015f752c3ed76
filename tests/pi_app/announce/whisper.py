"""Whisper, as a listener. It is fetched on first use."""

import numpy as np
import pytest

from firmware.sound import SAMPLE_RATE

RATE = 16_000


class Whisper:
    def __init__(self, name):
        self._torch = pytest.importorskip("torch")
        transformers = pytest.importorskip("transformers")
        self._processor = transformers.WhisperProcessor.from_pretrained(name)
        self._model = transformers.WhisperForConditionalGeneration.from_pretrained(name)

    def hear(self, sound):
        wave = np.pad(np.frombuffer(sound.samples, "<i2") / 32768, SAMPLE_RATE // 4)
        wave = np.fft.irfft(np.fft.rfft(wave), len(wave) * RATE // SAMPLE_RATE)
        features = self._processor(wave, sampling_rate=RATE, return_tensors="pt").input_features
        with self._torch.no_grad():
            return self._model.model.encoder(features)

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

        def log_chance(text):
            words = tokenizer.encode(f" {text}", add_special_tokens=False)
            tokens = self._torch.tensor([opening + words])
            with self._torch.no_grad():
                logits = self._model(encoder_outputs=heard, decoder_input_ids=tokens).logits
            chances = logits[0, len(opening) - 1 :].log_softmax(-1)
            return sum(float(chances[at, token]) for at, token in enumerate(words))

        return max(texts, key=log_chance)
