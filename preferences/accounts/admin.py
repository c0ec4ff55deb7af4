from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone

from preferences.accounts import access, chairmen, links, services
from preferences.accounts.forms import ChairmanForm, InvitationForm
from preferences.accounts.role_admin import RoleAdmin, chairman_of
from preferences.base.fields import errors_into
from preferences.errors import Missing, Refused
from preferences.models import Chairman, Invitation, Role, User

# Roles, not groups, decide what a person may do, and their sign-in secrets are their own.
for model in (Group, EmailAddress, Authenticator, SocialAccount, SocialApp, SocialToken):
    if admin.site.is_registered(model):
        admin.site.unregister(model)


@admin.register(Invitation)
class InvitationAdmin(RoleAdmin[Invitation]):
    intro = "An invitation is a link that works once, within a week."
    when_empty = (
        "You have invited nobody yet. A teammate holds sessions under your limits, "
        "and a director oversees one venture."
    )
    add_label = "Invite someone"
    allows = ("add",)
    row_actions = ("withdraw",)
    list_display = ["meant_for", "role", "venture", "sent", "state", "undo"]
    list_display_links = None
    ordering = ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return access.invitations_of(access.person(request))

    @admin.display(description="For")
    def meant_for(self, invitation: Invitation) -> str:
        return invitation.invitee or "Not named"

    def sent(self, invitation: Invitation) -> str:
        return f"{timezone.localtime(invitation.created_at):%d %b %Y}"

    def state(self, invitation: Invitation) -> str:
        if invitation.used_at:
            return f"Accepted by {invitation.accepted_by}" if invitation.accepted_by else "Accepted"
        return "Waiting" if invitation.expires_at > timezone.now() else "Ran out"

    @admin.display(description="Change")
    def undo(self, invitation: Invitation) -> str:
        return "" if invitation.used_at else self.row_button(invitation, "withdraw")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        form = InvitationForm(
            request.POST or None, chairman=chairman_of(request), asked=request.GET
        )
        if form.is_valid():
            with errors_into(form):
                link = links.invite(by=access.actor_of(request), **form.cleaned_data)
                return self.page(
                    request, "preferences/invitation/link", title="Send this link", link=link
                )
        return self.page(request, "form", title="Invite someone", form=form, verb="Make the link")

    def withdraw(self, request: HttpRequest, invitation: Invitation) -> HttpResponse:
        links.withdraw_invitation(invitation_id=invitation.pk, by=access.actor_of(request))
        messages.success(request, "That link no longer works.")
        return redirect("admin:preferences_invitation_changelist")


@admin.register(Chairman)
class ChairmanAdmin(RoleAdmin[Chairman]):
    """Each chairman has one row, so the list is its form."""

    tab = "Money and time"
    intro = "How amounts and dates are written and read, in all your ventures."
    allows = ("change",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Chairman]:
        return Chairman.objects.filter(pk=chairman_of(request).pk)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        chairman = chairman_of(request)
        form = ChairmanForm(request.POST or None, initial=vars(chairman).copy())
        if chairman.decisions.exists():
            form.fields["currency"].disabled = True
            form.fields["currency"].help_text = "It is fixed, now that a decision is in it."
        if form.is_valid():
            with errors_into(form):
                chairmen.update_chairman(**form.cleaned_data, by=access.actor_of(request))
                messages.success(request, "Saved.")
                return redirect("admin:preferences_chairman_changelist")
        return self.page(request, "form", title=self.tab, intro=self.intro, form=form)


@admin.register(User)
class AccountAdmin(RoleAdmin[User]):
    tab = "Accounts"
    intro = (
        "A role that is taken off is lost at once, by the account's tokens too. A deactivated "
        "account cannot sign in or use them at all. The record still names it."
    )
    row_actions = ("activate", "deactivate", "remove_role")
    list_display = ["username", "held", "state", "switch"]
    list_display_links = None
    ordering = ["username"]

    def may_enter(self, request: HttpRequest) -> bool:
        return getattr(request.user, "is_superuser", False)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return access.accounts_of(access.person(request))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False  # A filter on the password's hash would spell it out.

    @admin.display(description="Roles")
    def held(self, user: User) -> str:
        return render_to_string("admin/preferences/user/roles.html", {"account": user})

    def remove_role(self, request: HttpRequest, user: User) -> HttpResponse:
        role = request.POST.get("role", "")
        if role not in Role.values:
            raise Refused(f"A role is one of {', '.join(Role.values)}.")
        try:
            services.remove_role(user=user, role=Role(role), by=access.actor_of(request))
        except Missing as already:  # As from a second tab.
            messages.warning(request, str(already))
        else:
            messages.success(request, f"{user} no longer has the role of {role}.")
        return redirect("admin:preferences_user_changelist")

    def state(self, user: User) -> str:
        return "Active" if user.is_active else "Deactivated"

    @admin.display(description="Change")
    def switch(self, user: User) -> str:
        verb = "deactivate" if user.is_active else "activate"
        return "" if user.is_superuser else self.row_button(user, verb)

    def deactivate(self, request: HttpRequest, user: User) -> HttpResponse:
        return self.activate(request, user, active=False)

    def activate(self, request: HttpRequest, user: User, active: bool = True) -> HttpResponse:
        services.set_active(user=user, active=active, by=access.actor_of(request))
        messages.success(request, f"{user} is {'active' if active else 'deactivated'}.")
        return redirect("admin:preferences_user_changelist")
