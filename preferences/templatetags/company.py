"""`{% load company %}`: whether there is a company sign-in, and a person's link to it."""

from allauth.socialaccount.models import SocialAccount
from django import template

from preferences.accounts.company import provider, services
from preferences.models import User

register = template.Library()
register.simple_tag(provider.provider_host, name="company_host")


@register.simple_tag
def company_link(user: User) -> SocialAccount | None:
    return services.links_of(user).first()
