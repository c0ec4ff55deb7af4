"""The one settings module. `docs/settings.md` lists what an operator can set."""

import hashlib
import sys
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from config import environment as env

django_stubs_ext.monkeypatch()

# A wheel carries templates/ and static/ inside this package; a checkout keeps them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = env.open_data_dir()

DEBUG = env.flag("BOARDROOM_DEBUG")
SECRET_KEY = (
    env.secret("BOARDROOM_SECRET_KEY", shortest=32) or (DATA_DIR / "secret_key").read_text().strip()
)

# The model

ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = env.url("ANTHROPIC_BASE_URL", "https", "http")
BOARDROOM_PROVIDER = env.choice("BOARDROOM_PROVIDER", "openai")
# Unless that provider is chosen, these were set for some other program.
OPENAI_API_KEY = env.text("OPENAI_API_KEY") if BOARDROOM_PROVIDER else ""
OPENAI_BASE_URL = env.url("OPENAI_BASE_URL", "https", "http") if BOARDROOM_PROVIDER else ""
BOARDROOM_MODEL = env.text("BOARDROOM_MODEL")
BOARDROOM_LOCAL_MODEL = env.text("BOARDROOM_LOCAL_MODEL")
BOARDROOM_CONTEXT_TOKENS = env.count("BOARDROOM_CONTEXT_TOKENS", 0, least=2048)
BOARDROOM_MODEL_PATIENCE = env.count("BOARDROOM_MODEL_PATIENCE", 120, least=1)
BOARDROOM_LEASE_SECONDS = env.count("BOARDROOM_LEASE_SECONDS", 30, least=2)
BOARDROOM_EXCHANGES_PER_MINUTE = env.count("BOARDROOM_EXCHANGES_PER_MINUTE", 20)
BOARDROOM_DAILY_TOKENS = env.count("BOARDROOM_DAILY_TOKENS", 0)

# The public address, and all that follows from it

BOARDROOM_URL = env.public_url()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if BOARDROOM_URL:
    ALLOWED_HOSTS.append(urlsplit(BOARDROOM_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [BOARDROOM_URL]
BOARDROOM_PROXIES = env.count("BOARDROOM_PROXIES", int(BOARDROOM_URL.startswith("https:")))
if BOARDROOM_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers share cookies between the ports of a host, so Django's names would clash with others'.
SESSION_COOKIE_NAME = "boardroom_session"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

# Storage

DATABASES = {"default": env.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = DATA_DIR / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
CACHE_TABLE = "boardroom_cache"
CACHES = {
    # allauth keeps sign-in tries and spent codes here, so it must hold across processes.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": CACHE_TABLE,
        # A key can hold an address or a code.
        "KEY_FUNCTION": lambda key, prefix, version: hashlib.sha256(key.encode()).hexdigest(),
        # A full cache drops expired rows and no others, so a flood of tries lifts no throttle.
        "OPTIONS": {"CULL_FREQUENCY": sys.maxsize},
    },
    # For what can be worked out again, and is read too often to cost a query.
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
REDIS_URL = env.url("REDIS_URL", "redis", "rediss", "unix")

# Mail, for reminders

globals().update(env.mail())
MAIL_ENABLED = bool(env.text("EMAIL_URL"))
DEFAULT_FROM_EMAIL = BOARDROOM_FROM_EMAIL = env.sender(needed=MAIL_ENABLED)
EMAIL_TIMEOUT = 15

# Django

INSTALLED_APPS = [
    "config.web.admin_config.BoardroomAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django_htmx",
    "servestatic",
    "template_partials",
    # Last, so that their admin modules can unregister what the others register.
    "preferences",
    "coordinator",
    "board",
    "config.operations",
]
MIDDLEWARE = [
    "config.operations.middleware.ProbeHostMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "config.metrics.count_requests",
    "csp.middleware.CSPMiddleware",
    "config.web.once.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "board.sample.middleware.SampleMiddleware",
    "config.web.middleware.TimeZoneMiddleware",
    "config.web.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "config.urls"
CSRF_FAILURE_VIEW = "config.operations.views.refused_form"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
TIME_ZONE = "UTC"
USE_I18N = False

# Accounts

AUTH_USER_MODEL = "preferences.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "preferences.accounts.sign_in.InvitedOnlyAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_RATE_LIMITS = {"login_failed": "10/m/ip,5/5m/key", "reset_password": "20/m/ip,5/h/key"}
PASSWORD_RESET_TIMEOUT = 3600
# An address is confirmed before it is stored. allauth's own mark is left off, because it would
# stop one person from giving the same address to two of their accounts.
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Boardroom"
MFA_TOTP_TOLERANCE = 1
BOARDROOM_OIDC_ISSUER, BOARDROOM_OIDC_CLIENT_ID, BOARDROOM_OIDC_CLIENT_SECRET = env.oidc()
SOCIALACCOUNT_ADAPTER = "preferences.accounts.company.returning.CompanyAdapter"

# Metrics and logs

BOARDROOM_METRICS_TOKEN = env.secret("BOARDROOM_METRICS_TOKEN", shortest=16)
_AT_A_TERMINAL = sys.stderr is not None and sys.stderr.isatty()
_LOG_FORMAT = env.choice("BOARDROOM_LOG_FORMAT", "json", "text")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "boardroom": {
            "()": "config.logs.LogFormatter",
            "as_json": _LOG_FORMAT == "json" or not (_LOG_FORMAT or _AT_A_TERMINAL),
            "revealing": DEBUG,
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "boardroom"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "boardroom": {"level": "INFO"},
        "boardroom.requests": {"level": "INFO" if env.flag("BOARDROOM_LOG_REQUESTS") else "ERROR"},
    },
}
