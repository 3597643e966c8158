"""What does this PDF say? It holds only placed letters, so the rest is read off their layout."""
