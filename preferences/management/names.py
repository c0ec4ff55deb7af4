"""The account and the venture that a command's options name."""

from preferences.accounts import access
from preferences.accounts import services as accounts
from preferences.base.text import clean_line
from preferences.errors import Missing, Refused
from preferences.models import Role, User, Venture
from preferences.ventures.names import ventures_called


def named_user(name: str | None) -> User:
    """The account that `--user` means.

    A new data folder gets its first chairman here. The first-run page later names that account.
    """
    if name is not None:
        user = accounts.find_account(name)
        if user is None or not user.is_active:
            raise Missing(f"There is no active account called “{clean_line(name)}”.")
        return user
    active = User.objects.filter(is_active=True, sample_of=None)
    chairmen = list(active.filter(chairman__isnull=False, is_former_chairman=False)[:2])
    if len(chairmen) > 1:
        raise Refused("There is more than one chairman. Say which with --user NAME.")
    return chairmen[0] if chairmen else accounts.create_account(name="chairman", role=Role.CHAIRMAN)


def named_venture(user: User, name: str | None) -> Venture | None:
    """The venture that `--venture` means. The person's own outranks one that they joined."""
    if not name:
        return None
    found = ventures_called(user, name)
    found = [venture for venture in found if venture.chairman.user_id == user.pk] or found
    if len({venture.chairman_id for venture in found}) > 1:
        raise Refused(f"More than one chairman has a venture called {found[0]}.")
    return found[0]


def only_venture(user: User) -> Venture | None:
    active = list(access.ventures_of(user).filter(archived_at=None)[:2])
    return active[0] if len(active) == 1 else None
