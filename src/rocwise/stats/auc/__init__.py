"""The AUC and its parts, with their intervals."""
