"""Which of several scores is better."""
