"""The errors that people see."""


class TimediskError(Exception):
    """An error that a person can mend. The message is one line: the cause, then the cure."""


class NewerFormatError(TimediskError):
    """A file was written by a newer timedisk, in a format that this one cannot read."""


class DeviceError(TimediskError):
    """A device is missing or has failed. Play goes on without it."""
