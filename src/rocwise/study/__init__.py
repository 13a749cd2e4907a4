"""One whole study: its options, its parts, what they found, and the gate."""
