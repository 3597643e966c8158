"""How does a coding agent learn to search with Clew?"""
