"""The parts that fit a regression: calibration, a panel of markers, and covariates."""
