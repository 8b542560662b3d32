"""Reading a question in plain English. A reading counts only if it accounts for every word that carries meaning."""
