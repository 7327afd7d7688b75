"""Embedded by default; served when `DATABASE_URL` and `REDIS_URL` are set."""

import gc
import os
import re
import warnings
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from elicitation.config import languages
from elicitation.config.data import DATA_DIR, stored_secret

# At Python's 700, a page of many rows spends a third of its time looking for cycles among them.
gc.set_threshold(20_000)

PACKAGE = Path(__file__).resolve().parents[1]
# The wheel holds templates, static files and docs in this package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = os.environ.get("DELPHINET_SECRET_KEY") or lazy(stored_secret, str)()
DEBUG = False
DEMO = False  # Only `serve --demo` turns this on, in its own process.

# The address at which panellists reach the site. Blank while it runs on one machine.
SITE_URL = os.environ.get("DELPHINET_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?", SITE_URL):
        raise ImproperlyConfigured(
            "DELPHINET_URL must look like https://delphinet.example.org, with no path."
        )
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^health"]  # A container checks itself without the proxy.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Putting a domain on browsers' preload list is hard to undo, and is its owner's decision.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
SESSION_ENGINE = "elicitation.people.sessions"
SESSION_COOKIE_AGE = 30 * 24 * 3600

EMAIL_BACKEND = "elicitation.people.mail.backend.EmailBackend"
EMAIL_HOST = os.environ.get("DELPHINET_SMTP_HOST", "")
_SMTP_PORTS = {"starttls": "587", "tls": "465", "none": "25"}
_security = os.environ.get("DELPHINET_SMTP_SECURITY", "").lower() or "starttls"
if _security not in _SMTP_PORTS:
    raise ImproperlyConfigured("DELPHINET_SMTP_SECURITY must be starttls, tls or none.")
_port = os.environ.get("DELPHINET_SMTP_PORT") or _SMTP_PORTS[_security]
if not (_port.isdecimal() and int(_port) <= 65535):
    raise ImproperlyConfigured("DELPHINET_SMTP_PORT must be a number up to 65535.")
EMAIL_PORT = int(_port)
EMAIL_USE_TLS, EMAIL_USE_SSL = _security == "starttls", _security == "tls"
EMAIL_HOST_USER = os.environ.get("DELPHINET_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("DELPHINET_SMTP_PASSWORD", "")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = os.environ.get("DELPHINET_MAIL_FROM", "")
if EMAIL_HOST and "@" not in DEFAULT_FROM_EMAIL:
    raise ImproperlyConfigured("Set DELPHINET_MAIL_FROM to the address that mail comes from.")

STAGE_APPS = [
    "variables",
    "structure",
    "probabilities",
    "bnbuild",
    "validation",
    "elicitation.statements",
]
INSTALLED_APPS = [
    "elicitation",
    *STAGE_APPS,
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "elicitation.hosting.middleware.bodiless_head",
    "elicitation.hosting.middleware.request_language",
    "django.middleware.security.SecurityMiddleware",
    "elicitation.people.accounts.authentication.token_free_referrers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "elicitation.hosting.limits.LimitsMiddleware",
    "elicitation.hosting.middleware.RepeatedFormMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "elicitation.hosting.middleware.file_notes",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "elicitation.hosting.middleware.reads_once",
]
ROOT_URLCONF = "elicitation.urls"
WSGI_APPLICATION = "elicitation.hosting.wsgi.application"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "delphinet.sqlite3",
        "CONN_MAX_AGE": 600,
        # With SQLite's defaults, a third of saves fail once 50 people answer at a time.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
if os.environ.get("DATABASE_URL"):
    try:
        DATABASES["default"] = dj_database_url.config(conn_max_age=600, conn_health_checks=True)
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME."
        ) from None
    if "postgresql" in DATABASES["default"]["ENGINE"]:
        DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
}

REDIS_URL = os.environ.get("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://", "redis+socket://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:PORT/NUMBER.")

AUTH_USER_MODEL = "elicitation.User"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "elicitation.people.accounts.authentication.PasswordRules",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "elicitation.people.accounts.authentication.DemoBackend",
]
PASSWORD_RESET_TIMEOUT = 3600
# A whole hospital may share one address, so a lock is on an account and an address together.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "elicitation.people.accounts.authentication.throttled_name"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "csrfmiddlewaretoken", "next"]
AXES_LOCKOUT_TEMPLATE = "elicitation/accounts/locked.html"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
KNOX_TOKEN_MODEL = "knox.AuthToken"
SPECTACULAR_SETTINGS = {
    "TITLE": "Delphinet",
    "DESCRIPTION": "[Make a token](/account/tokens/), then authorise with `Token YOUR_TOKEN`.",
    "VERSION": "1",
    "PREPROCESSING_HOOKS": ["elicitation.api.operations.only_versioned"],
    "POSTPROCESSING_HOOKS": [],  # The default names each set of choices, and the names collide.
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "elicitation.people.studies.context.nouns",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "elicitation.templatetags.components",
            ],
            # Named here because `publish` renders the calculator without loading any app.
            "libraries": {"probabilities_tags": "probabilities.templatetags.probabilities_tags"},
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    [
                        "django.template.loaders.filesystem.Loader",
                        "django.template.loaders.app_directories.Loader",
                    ],
                )
            ],
        },
    }
]
FORM_RENDERER = "elicitation.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("manual", ASSETS / "docs" / "images")]
WHITENOISE_USE_FINDERS = True  # So that there is no collectstatic step.
WHITENOISE_MAX_AGE = 0  # Browsers revalidate, so an upgrade never mixes old and new scripts.

LANGUAGE_CODE = "en-gb"
LANGUAGES = languages.LANGUAGES
LANGUAGE_COOKIE_NAME = "language"
LANGUAGE_COOKIE_AGE = 400 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = os.environ.get("DELPHINET_TIME_ZONE") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, ValueError, OSError):
    raise ImproperlyConfigured("DELPHINET_TIME_ZONE must look like Europe/London.") from None

# Importing pgmpy warns of its own use of its own old names, which no user can act on.
warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "elicitation.config.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
