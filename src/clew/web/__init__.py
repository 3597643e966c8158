"""How does a browser reach Clew?"""
