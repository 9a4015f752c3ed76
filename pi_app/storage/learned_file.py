"""Small JSON files whose loss does no harm, since the table learns their contents again."""

import logging
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from firmware.storage import save_atomically

log = logging.getLogger(__name__)


class LearnedFile(BaseModel):
    """A file's contents. Each field needs a default, which stands if the file cannot be read."""

    version: Literal[1] = 1

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self, path: Path) -> None:
        try:
            save_atomically(path, self.model_dump_json().encode())
        except OSError as error:
            log.info("timedisk: %s is not saved: %s", path, error)
