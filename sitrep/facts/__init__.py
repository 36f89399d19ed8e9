"""What a table says: column roles, expressions over it, their forms, and the values in prose."""
