"""Pictures of a world and its values that are made outside the page, as for a notebook."""
