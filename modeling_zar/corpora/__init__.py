"""Corpus formats, each to and from the one `Document` type."""
