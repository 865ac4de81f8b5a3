"""Settings. A host changes them through the environment: see docs/settings.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from django.utils.functional import SimpleLazyObject
from platformdirs import user_data_dir

from movsom import environment
from movsom.environment import env, number, text
from movsom.home import secret_key

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

MOVSOM_HOME = Path(text("MOVSOM_HOME", user_data_dir("movsom"))).expanduser().absolute()
MOVSOM_DATASETS_URL = text("MOVSOM_DATASETS_URL", "https://files.grouplens.org/datasets/movielens/")
MOVSOM_WIKIDATA_URL = text("MOVSOM_WIKIDATA_URL", "https://query.wikidata.org/sparql")
MOVSOM_WIKIPEDIA_URL = text("MOVSOM_WIKIPEDIA_URL", "https://en.wikipedia.org/w/api.php")
MOVSOM_WEB_PROCESSES = int(number("MOVSOM_WEB_PROCESSES", 2, least=1))
MOVSOM_PULSE = number("MOVSOM_PULSE", 5, least=0.1)
MOVSOM_RATE_LIMIT_FACTOR = number("MOVSOM_RATE_LIMIT_FACTOR", 1, least=0.1)
MOVSOM_MAX_UPLOAD_MB = number("MOVSOM_MAX_UPLOAD_MB", 64, least=1)

DEBUG = env.bool("MOVSOM_DEBUG", False)
# Lazy, so that commands without a database create no home.
SECRET_KEY = text("MOVSOM_SECRET_KEY") or SimpleLazyObject(lambda: secret_key(MOVSOM_HOME))

MOVSOM_SITE_URL = environment.site_url()
SITE_HOST = urlsplit(MOVSOM_SITE_URL).hostname
OTHER_HOSTS = text("MOVSOM_ALLOWED_HOSTS").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [SITE_HOST]), *OTHER_HOSTS]
CSRF_TRUSTED_ORIGINS = [MOVSOM_SITE_URL] if MOVSOM_SITE_URL else []
CSRF_FAILURE_VIEW = "movsom.refusals.stale_form"

USES_HTTPS = MOVSOM_SITE_URL.startswith("https://")
# The web server speaks plain HTTP, so an HTTPS address means that a proxy stands before it.
MOVSOM_PROXIES = int(number("MOVSOM_PROXIES", int(USES_HTTPS), least=int(USES_HTTPS)))
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if MOVSOM_PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = USES_HTTPS
SECURE_SSL_HOST = urlsplit(MOVSOM_SITE_URL).netloc or None
SECURE_REDIRECT_EXEMPT = ["^health/"]
SECURE_HSTS_SECONDS = int(number("MOVSOM_HSTS_DAYS", 30, least=0) * 86400) if USES_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "movsom.catalog",
    "movsom.catalog.enrichment",
    "movsom.members",
    "movsom.members.circles",
    "movsom.opinions",
    "movsom.opinions.importing",
    "movsom.training",
    "movsom.explore",
    "movsom.hosting",
    "movsom.hosting.catalogue",
    "movsom.lab",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "movsom.middleware.safe_headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "movsom.middleware.refuse_malformed",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "movsom.members.middleware.MembersOnly",
    "movsom.members.middleware.RateLimits",
    "movsom.catalog.lookup.FollowMerges",
    "movsom.opinions.visitors.keep_ratings_on_sign_in",
]

ROOT_URLCONF = "movsom.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "movsom.templating"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

MEDIA_ROOT = Path(text("MOVSOM_STORAGE") or MOVSOM_HOME / "storage").expanduser().absolute()

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": MOVSOM_HOME / "movsom.sqlite3",
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASE = environment.postgresql() or SQLITE
DATABASES = {"default": {**DATABASE, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "members.Member"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
PASSWORD_RESET_TIMEOUT = 86400
SESSION_COOKIE_AGE = 90 * 86400
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"

MAIL = environment.mail()
globals().update(MAIL)
MOVSOM_HAS_MAIL = bool(MAIL)
DEFAULT_FROM_EMAIL = text("MOVSOM_EMAIL_FROM", f"movsom@{SITE_HOST or 'localhost'}")
EMAIL_TIMEOUT = 10

REDIS_URL = environment.url("REDIS_URL", "redis", "rediss")
BROKER_FILE = MOVSOM_HOME / "broker.sqlite3"
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = (
    {"socket_connect_timeout": 2, "socket_timeout": 5, "visibility_timeout": 86400}
    if REDIS_URL
    else {"connect_args": {"timeout": 30}}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = text("MOVSOM_QUEUE", "movsom")
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# In memory: nothing is lost if a periodic task is skipped or sent twice.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    name: {"task": name, "schedule": seconds, "options": {"expires": max(60, seconds)}}
    for name, seconds in [
        ("movsom.training.tasks.pulse", MOVSOM_PULSE),
        ("movsom.hosting.tasks.tidy", 600),
        ("movsom.hosting.catalogue.tasks.enrich", MOVSOM_PULSE),
        ("movsom.hosting.catalogue.tasks.tidy_covers", 3600),
    ]
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "movsom.logs.WithoutSecrets",
            "format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "movsom": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "movsom.members.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "MOVSOM API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Search movies, rate and tag them, and get predictions, recommendations and the map, "
        "all as JSON.\n\n"
        "Reading needs no token, unless the site is for members only. To act as yourself, make a "
        "token on [your account page](/accounts/#tokens) and send it in the header "
        "`Authorization: Token YOUR_TOKEN`. While you are signed in, *Try it out* needs none.\n\n"
        "Start with `GET /api/v1/movies/?q=alien`, which gives the ids that other calls take. "
        "A bad parameter gets a 400 that names it. Calls that need a model answer 503 until the "
        "first training has finished."
    ),
    # These lead the page, and the other groups follow by their paths.
    "TAGS": [{"name": "movies"}, {"name": "recommendations"}, {"name": "me"}],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "movsom.api_docs.add_summaries",
    ],
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
