"""The environment and the data folder."""

from pathlib import Path

import environ

from metacrowd.home import data_folder, secret_key

env = environ.Env()
PACKAGE = Path(__file__).resolve().parents[1]
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]

HOME = data_folder()
SECRET_KEY = secret_key(HOME)
DEMO = env.bool("METACROWD_DEMO", False)
DEBUG = False
