from preferences.models.chairman import Chairman, NumberFormat
from preferences.models.credentials import ApiToken, Invitation, SignInLink, TokenScope
from preferences.models.user import Role, User
from preferences.models.venture import Stage, Venture

__all__ = [
    "ApiToken",
    "Chairman",
    "Invitation",
    "NumberFormat",
    "Role",
    "SignInLink",
    "Stage",
    "TokenScope",
    "User",
    "Venture",
]
