"""The verifier fleet and the classifier."""
