"""How do sources become the index?"""
