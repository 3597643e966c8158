"""What does this file say of entities and the edges between them?"""
