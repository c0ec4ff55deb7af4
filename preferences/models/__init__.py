"""The tables, with one module for each subject. Services in the feature folders write them."""

from preferences.models.actor import Actor, Author
from preferences.models.audit import AuditNote, AuditStep, SignOff
from preferences.models.chairman import Chairman, NumberFormat
from preferences.models.close import CloseRoutine, MonthClose
from preferences.models.credentials import ApiToken, Invitation, SignInLink, TokenScope
from preferences.models.decision import Decision, Health, Ruling
from preferences.models.ledger import LedgerEntry, SigningKey
from preferences.models.outcome import Outcome, OutcomeResult, Review, Tripwire
from preferences.models.position import Baseline, Closing, Commitment
from preferences.models.preference import (
    Action,
    Preference,
    PreferenceChange,
    Scope,
    Source,
    ValueType,
)
from preferences.models.user import Role, User
from preferences.models.venture import Stage, Venture
from preferences.models.waiver import Waiver, WaiverEnding, WaiverReview, WaiverUse
