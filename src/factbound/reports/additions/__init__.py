"""What code adds to a draft from the ledger, so that neither a model nor an edit can leave it out."""
