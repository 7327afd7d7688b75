"""The site, loaded before its first request."""

import gc
from importlib import import_module

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application


def warm_application() -> WSGIHandler:
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    # A full collection would walk every loaded module, holding up a request by 100 ms or more.
    gc.collect()
    gc.freeze()
    return application
