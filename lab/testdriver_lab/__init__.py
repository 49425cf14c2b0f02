"""The lab: a small document-sharing app, with labelled mutations to measure testdriver by."""
