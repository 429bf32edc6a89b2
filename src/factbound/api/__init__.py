"""The commands as functions. Every interface calls these."""
