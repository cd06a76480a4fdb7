"""World documents, and the array model that they compile to."""
