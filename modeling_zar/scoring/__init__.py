"""Metrics: counts for each document, which add up to scores."""
