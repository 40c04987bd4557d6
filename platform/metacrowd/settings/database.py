"""The database."""

from django.core.exceptions import ImproperlyConfigured

from metacrowd.settings.base import HOME, env

if database_url := env.str("DATABASE_URL", ""):
    database = env.db_url_config(database_url)
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "metacrowd.sqlite3"}
if database.get("ENGINE") == "django.db.backends.sqlite3":
    database["CONN_MAX_AGE"] = None
    database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        " PRAGMA wal_autocheckpoint=4000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
elif database.get("ENGINE") == "django.db.backends.postgresql":
    database["CONN_HEALTH_CHECKS"] = True
    database["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": 8, "timeout": 10},
        # Compiling the query that finds a worker's next tasks takes 90 ms, and running it 0.1 ms.
        "options": "-c jit=off",
    } | database.get("OPTIONS", {})
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")
DATABASES = {"default": database}
UPGRADE_COPY = env.str("METACROWD_UPGRADE_COPY", "on") != "off"
SESSION_ENGINE = "metacrowd.accounts.sessions"
