"""A whole table in one ZIP file, and back: games, names, settings and calibration."""
