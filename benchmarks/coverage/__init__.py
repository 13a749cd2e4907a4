"""Seeded simulations of each interval's coverage and each test's false-alarm rate."""
