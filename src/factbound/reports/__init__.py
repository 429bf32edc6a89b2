"""The draft, the Auditor, the document model and the writers."""
