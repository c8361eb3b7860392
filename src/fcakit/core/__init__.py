"""Contexts, concepts and what every other layer shares."""
