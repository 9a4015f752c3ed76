"""The referee, which watches a game, applies its rules, announces it and records it."""

__version__ = "0.9.0"
