"""Measurements of rocwise beside its peers. Run `python -m benchmarks --help`."""
