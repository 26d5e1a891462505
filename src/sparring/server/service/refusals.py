"""Every error as `{"error": "field: cause."}`, with its status."""

import json
import re

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from sparring.core.errors import ConflictError, NotFoundError, SparringError, StoreError, explain_invalid
from sparring.server.journal import log

STATUSES: dict[type[Exception], int] = {ConflictError: 409, NotFoundError: 404}


def refuse_in_json(app: FastAPI) -> None:
    async def refuse(_: Request, error: Exception) -> Response:
        return refusal(error)

    for kind in (SparringError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)


def refusal(error: Exception) -> Response:
    status, message, headers = STATUSES.get(type(error), 422), str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
        if status in (404, 405):
            message = "path: there is no such call with this method. /docs lists them."
    elif isinstance(error, RequestValidationError):
        message = _explain(error)
    elif isinstance(error, StoreError):
        log("database failed", level="error", error=message)
        status, message, headers = (
            503,
            "The database is not available. Try again later.",
            {"Retry-After": "5"},
        )
    return Response(json.dumps({"error": message}), status, headers, "application/json")


def _explain(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] != "json_invalid":
        return explain_invalid([{**one, "loc": one["loc"][1:] or one["loc"]} for one in error.errors()])
    # A bare nan or a decimal comma stops the parser, so the field is the last one named before that.
    place = first["loc"][-1]
    names = re.findall(r'"(\w{1,80})"\s*:', error.body[:place])
    found = error.body[place : place + 12]
    if names and re.match(r"[-+]?(nan|inf|\d|\.)", found, re.IGNORECASE):
        return f"{names[-1]}: a number must be finite and take a decimal point, unlike at {found!r}."
    return f"body: this is not JSON, from character {place + 1} ({found!r})."
