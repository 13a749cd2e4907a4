"""Checked samples and the kernels over them: arrays in, arrays out."""
