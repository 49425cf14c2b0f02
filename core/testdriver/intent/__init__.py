"""What users write, and its fingerprint."""
