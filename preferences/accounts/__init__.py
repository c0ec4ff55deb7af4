"""People and what they may reach: roles, invitations, tokens, signing in and the access rules."""
