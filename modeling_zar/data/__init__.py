"""The open Korean and Arabic corpus: stand-off labels, and the code that joins them to their text."""
