"""The experiments behind docs/results.md. Run each as `python dev.py python -m research.NAME`."""
