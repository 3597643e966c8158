"""Measures Clew, and fits its weights."""
