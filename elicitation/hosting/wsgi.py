import os

from elicitation.hosting.server import warm_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "elicitation.config.settings")
application = warm_application()
