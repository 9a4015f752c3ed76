"""What every game shares: questions, corrections, undo and the menu. No I/O, and no clock."""

from pi_app.arbiter.arbiter import Arbiter, fixed_sentences

__all__ = ["Arbiter", "fixed_sentences"]
