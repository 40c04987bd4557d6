"""Django's settings. All that an operator sets comes from the environment: see docs/settings.md."""

from metacrowd.settings.apps import *
from metacrowd.settings.base import *
from metacrowd.settings.collector import *
from metacrowd.settings.database import *
from metacrowd.settings.files import *
from metacrowd.settings.jobs import *
from metacrowd.settings.languages import *
from metacrowd.settings.logs import *
from metacrowd.settings.rest import *
from metacrowd.settings.security import *
