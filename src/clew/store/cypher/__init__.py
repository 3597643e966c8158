"""Read-only Cypher, on a disposable snapshot of the graph."""
