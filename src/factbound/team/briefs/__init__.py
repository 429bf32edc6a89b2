"""The text that agents are shown, fitted to a budget of tokens."""
