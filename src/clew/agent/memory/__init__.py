"""What do we know about this? The deep search of memories, and its report."""
