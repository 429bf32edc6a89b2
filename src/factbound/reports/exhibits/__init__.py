"""Tables and charts of the document model, from their specs and facts."""
