"""The web app and its HTTP API: a thin face on the Python API and the job queue."""
