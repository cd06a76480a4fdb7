"""The page's own files, which frontend/build.js makes."""

import mimetypes
from pathlib import Path

from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).with_name("static")
# Python asks the system for these, and Windows's registry may call a script text, which no browser runs.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".map": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


def page_files() -> StaticFiles:
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    return StaticFiles(directory=STATIC, html=True)
