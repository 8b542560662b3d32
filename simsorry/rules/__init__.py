"""Loads rules from editions and files, compares them, and writes them as options. The public `Rules` is here too."""
