"""Variations on a sample text."""


def edited(text, edits, count=-1):
    """`edits` holds each old text, which must be there, followed by the new one."""
    for old, new in zip(edits[::2], edits[1::2]):
        assert old in text
        text = text.replace(old, new, count)
    return text
