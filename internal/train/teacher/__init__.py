"""Labels plain text with large models, for the small ones to learn from."""
