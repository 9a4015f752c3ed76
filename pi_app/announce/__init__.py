"""Turns cues into speech, chimes and light. Each part is given the time, and never waits."""
