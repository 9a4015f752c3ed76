"""The main loop and its two drivers: `live` uses threads, and `simulated` uses only one."""
