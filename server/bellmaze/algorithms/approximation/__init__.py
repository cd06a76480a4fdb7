"""Values from weights instead of tables."""
