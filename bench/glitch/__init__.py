"""The fault sweep behind scripts/glitch."""
