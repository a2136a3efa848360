"""Only this page may talk to the server, and it may load nothing from elsewhere."""

import re

from flask import Response, abort, request

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refuse_strangers() -> None:
    """Another site can send requests to loopback, or point its own name at it."""
    host = request.headers.get("Host", "")
    own = f"http://{host}"
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host):
        abort(403)
    if request.headers.get("Origin", own) != own:
        abort(403)


def secured(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
