"""The REST API and its schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "metacrowd.accounts.authentication.BearerAuthentication",
        "metacrowd.accounts.authentication.PageAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["metacrowd.accounts.throttling.Calls"],
    "DEFAULT_PARSER_CLASSES": ["metacrowd.web.api.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "metacrowd.web.api.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "metacrowd.web.schema.Schema",
    "EXCEPTION_HANDLER": "metacrowd.web.errors.api_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Metacrowd",
    "DESCRIPTION": (
        "Post tasks, collect answers with a confidence, and pull labels.\n\n## Signing in\n\n"
        "Make a token on your Account page and send it as `Authorization: Bearer TOKEN`."
    ),
    "VERSION": "1",
    "TAGS": [
        {"name": package, "description": about}
        for package, about in {
            "projects": "Projects and their tasks",
            "imports": "Files of tasks or answers",
            "dashboards": "Progress, accuracy, workers' scores and downloads",
            "results": "Labels, answers and review",
            "webhooks": "Being told when work ends",
            "recruitment": "Joining, invitations and decisions on workers",
            "answering": "The worker's loop",
            "pretests": "The memory test",
            "pay": "The ledger, payouts and the bonus",
            "prolific": "Recruiting on Prolific",
            "studies": "The planner and the papers' experiment",
            "accounts": "People and tokens",
            "audit": "The log of changes",
            "operations": "Background jobs",
        }.items()
    ],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Deep links lie inside buttons, where screen readers miss them. Highlights are too faint.
    "SWAGGER_UI_SETTINGS": {
        "deepLinking": False,
        "docExpansion": "none",  # of 150 rows or more, it draws only those that are on the screen
        "syntaxHighlight": False,
        "validatorUrl": None,
    },
    "ENUM_NAME_OVERRIDES": {
        "AdmissionState": "metacrowd.recruitment.models.State",
        "ChoreKind": "metacrowd.projects.models.ChoreKind",
        "ImportState": "metacrowd.imports.models.State",
        "AnalysisState": "metacrowd.studies.models.State",
        "ImportKind": "metacrowd.imports.roles.Kind",
        "ColumnRole": "metacrowd.imports.roles.Role",
        "UserRole": "metacrowd.accounts.models.Role",
        "WorkState": "metacrowd.answering.loop.WorkState",
        "GuessPart": "metacrowd.recruitment.models.Part",
        "MemoryTestPhase": "metacrowd.pretests.models.Phase",
    },
}
