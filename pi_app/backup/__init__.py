"""Saves a table's games, names, settings and calibration in one ZIP file, and restores them."""
