"""The wizard's saved progress. With the kit, it is enough to carry on after a power cut."""

from collections.abc import Collection
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from calibration.layout import Layout

SPOOLS = range(1, 13)
BEAD_STEPS = ("bead-12", "bead-3", "bead-6", "bead-9")
SPOOL_STEPS = tuple(f"spool-{spool}" for spool in SPOOLS)
PICTURE_STEPS = (*BEAD_STEPS, *SPOOL_STEPS)
CAMERA_STEPS = ("spin", *PICTURE_STEPS, "direction", "trial")
SIGHTING = ("spool-1", "spool-12", "direction")
"""The steps after which the other ten spools are found by sight."""
WALK = (*SPOOL_STEPS[:2], "direction", *SPOOL_STEPS[2:])
"""The steps that take their place if the spools have switches, or cannot all be seen."""
EVERYTHING = ("spin", "ring", *BEAD_STEPS, "numbers", *SIGHTING, "switches", "trial")
STEPS = (*EVERYTHING, *WALK, "marble")


class WizardProgress(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1, 2] = 2
    """Version 1 always shows every spool, has no "direction" step, and has a "marbles" step."""
    plan: tuple[str, ...]
    done: tuple[str, ...] = ()
    """The finished steps, in the order in which they were finished."""
    layout: Layout
    numbered: bool = True
    """Whether the spools bear numbers."""

    @classmethod
    def begin(cls, plan: tuple[str, ...], known: Layout | None) -> Self:
        """Start a plan. The parts of the layout that it does not cover keep their known values."""
        return cls(plan=plan, layout=known or Layout()).with_steps_undone(plan)

    @property
    def next_step(self) -> str | None:
        return next((step for step in self.plan if step not in self.done), None)

    @property
    def silent_spools(self) -> list[int]:
        return [spool for spool in SPOOLS if spool not in self.layout.hall_spools]

    @property
    def spool_steps(self) -> tuple[str, ...]:
        return tuple(step for step in self.plan if step in SPOOL_STEPS)

    @property
    def walks(self) -> bool:
        return self.spool_steps == SPOOL_STEPS

    def with_every_spool(self) -> Self:
        """Plan for the marble to be shown on every spool."""
        first = self.plan.index(WALK[0])
        later = (step for step in self.plan[first:] if step not in WALK)
        return self.replace(plan=(*self.plan[:first], *WALK, *later))

    def upgraded(self) -> Self:
        """Return the same progress in the steps of today's version."""
        if self.version == 2:
            return self
        plan = tuple(step for step in self.plan if step != "marbles")
        done = tuple(step for step in self.done if step != "marbles")
        progress = self.replace(version=2, plan=plan, done=done)
        # The trial drafts the profile, so it must follow the direction.
        return (
            progress.with_every_spool().with_steps_undone(["trial"]) if progress.walks else progress
        )

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def with_layout(self, **facts: object) -> Self:
        return self.replace(layout=self.layout.model_copy(update=facts))

    def with_step_done(self, step: str) -> Self:
        return self.replace(done=(*self.done, step))

    def with_steps_undone(self, steps: Collection[str]) -> Self:
        """Mark steps as not done.

        Undoing the spin undoes all the pictures too, since the camera may have moved.
        """
        steps = {*steps, *(CAMERA_STEPS if "spin" in steps else ())}
        progress = self.replace(done=tuple(step for step in self.done if step not in steps))
        for spool in SPOOLS:
            if "switches" in steps or f"spool-{spool}" in steps:
                progress = progress.wiring(spool, None)
        return progress.with_layout(marbles=()) if "spin" in steps else progress

    def wiring(self, spool: int, channel: int | None) -> Self:
        wired = enumerate(self.layout.hall_spools, start=1)
        spools = (
            spool if each == channel else None if was == spool else was for each, was in wired
        )
        return self.with_layout(hall_spools=tuple(spools))
