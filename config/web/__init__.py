"""What every app's pages share: the admin site, the sign-in routes and the form of errors."""
