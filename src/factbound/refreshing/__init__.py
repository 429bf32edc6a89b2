"""The same report on new data, with no model."""
