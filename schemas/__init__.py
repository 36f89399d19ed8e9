"""What stored and incoming data must look like: Arrow schemas, expectations, settings."""
