"""Implication bases, association rules and attribute exploration."""
