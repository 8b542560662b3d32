"""The reading of questions that are typed in plain English after `ask`.

A question is first turned into terms (`terms.py`), which are then matched against patterns (`frames.py`). A reading
counts only if it accounts for every word that carries meaning.
"""
