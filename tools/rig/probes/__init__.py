"""Each module here runs in a runtime's own environment, and asks that runtime about models."""
