"""Tight bounds, scoring rules and the two studies."""
