"""What each agent is asked, and what is done with its answer."""
