"""The experiments of Douven, and of Thorn and Schurz."""
