"""The AUC over groups, folds and classes."""
