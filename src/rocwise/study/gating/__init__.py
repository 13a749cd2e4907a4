"""The gate: its options, its rules, what it found, and the rows in memory that it can judge."""
