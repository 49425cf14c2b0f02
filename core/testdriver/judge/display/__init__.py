"""Compares what a step showed with what its baseline showed (rule 12). It is all pure.

Words may change, and data may not. `facts` finds the data in a text, `pairing` says which line of
the page is which of the baseline's, `contradictions` judges a pair, and `comparison` the whole.
"""
