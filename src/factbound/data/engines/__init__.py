"""Tables that stay in PostgreSQL or Spark. Nothing here is imported for a run on files, except `choice`."""
