"""Remembered paths: writing one down, and knowing its controls again."""
