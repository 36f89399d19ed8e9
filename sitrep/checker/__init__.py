"""The checker: proves or contradicts each statement of a report by expressions over its table."""
