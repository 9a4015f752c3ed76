"""What all games share: questions, corrections, undo and the menu. It has no I/O or clock."""

from pi_app.arbiter.arbiter import Arbiter, fixed_sentences

__all__ = ["Arbiter", "fixed_sentences"]
