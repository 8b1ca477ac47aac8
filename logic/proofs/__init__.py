"""Finding the evidence for a verdict. None of it is trusted: the checker confirms it."""
