"""Several markers in one model, and one marker adjusted for covariates."""
