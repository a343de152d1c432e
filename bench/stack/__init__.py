"""The worst-case stack of a linked program. docs/bounds.md gives the method."""
