"""Immutable records of what a run did and saw, and the redaction they pass through."""
