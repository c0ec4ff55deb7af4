"""The list of ventures, and each venture's page."""
