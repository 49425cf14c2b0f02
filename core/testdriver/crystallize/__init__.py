"""Stability, code generation and candidate checks."""
