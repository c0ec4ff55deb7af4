"""Company sign-in: one OpenID Connect provider, through allauth."""
