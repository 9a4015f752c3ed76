"""Turning the camera's frames into observations."""
