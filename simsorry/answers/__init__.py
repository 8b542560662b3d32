"""The work of `ask` and `report`: choosing the findings to measure, and measuring each again for the panel."""
