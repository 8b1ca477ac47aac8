"""Evidence for answers. Nothing here is trusted: the checker confirms it."""
