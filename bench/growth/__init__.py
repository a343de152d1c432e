"""How the tool's time and memory grow with its input. docs/bounds.md gives the method."""
