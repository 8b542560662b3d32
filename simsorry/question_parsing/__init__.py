"""The reading of questions that are typed in plain English after `ask`.

A question is first turned into *terms*, which are standard words that stand for their synonyms (`terms.py`). These are
matched against patterns called *frames* (`frames.py`). A reading counts only if it accounts for every word that carries
meaning.
"""
