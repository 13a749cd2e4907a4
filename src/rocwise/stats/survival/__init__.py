"""Follow-up time with censoring: the ROC curve at a horizon, and concordance."""
