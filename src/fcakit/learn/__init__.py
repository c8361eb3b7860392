"""Classification by hypotheses."""
