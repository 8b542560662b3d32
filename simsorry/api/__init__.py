"""The public calls and their results. Import them from `simsorry` itself; these modules are private."""
