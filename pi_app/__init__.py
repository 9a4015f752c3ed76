"""The referee: what it sees over time, rules on, says and keeps."""

__version__ = "0.9.0"
