"""Every speed figure in the docs, from one run."""
