"""Pure: finds the amounts in a message, and what each is for. The words it knows are English."""
