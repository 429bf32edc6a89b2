"""The Word writer. It writes Office Open XML directly, with elements in the order of the schema."""
