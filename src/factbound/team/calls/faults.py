"""What a failed model call means: try again, shorten the context, or stop.

Errors are read by their shape and their classes' names, so that no provider's client has to be imported.
"""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Kind = Literal["throttled", "transient", "overflow", "fatal"]

UNREADABLE = "The provider's reply was cut off or unreadable"
_LONGEST_DETAIL = 200
_OVERFLOW = re.compile(
    r"(prompt|input) is too long|maximum context length|too many total text bytes"
    r"|(exceed\w*|longer than) [\w' ]{0,30}context|context (size|length|window) (has been |is )?exceeded",
    re.IGNORECASE,
)
# OpenAI answers 429 to a request that is larger than a whole minute's allowance, though no wait would help.
_OVER_ALLOWANCE = re.compile(r"Request too large for")
_NO_CREDIT = re.compile(r"insufficient_quota|exceeded your current quota|credit balance is too low")
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET")
# Providers echo a wrong key half masked, and an address can hold a password.
_SECRET_TEXT = re.compile(r"\bsk-[\w*.-]+|(?<=Bearer )\S+|(?<=://)[^/\s]+(?=@)")
# An error that comes in mid-stream has a name, but no status of its own.
_STREAM_STATUS = {"validationException": 400, "throttlingException": 429, "rate_limit_error": 429}

_TIMEOUTS = {"TimeoutError", "TimeoutException", "APITimeoutError", "ReadTimeoutError", "ConnectTimeoutError"}
_UNREACHABLE = {"ConnectError", "ConnectionRefusedError", "EndpointConnectionError"}
_BROKEN_REPLIES = {
    *("APIConnectionError", "ConnectionError", "HTTPClientError", "ProtocolError", "TransportError"),
    *("APIError", "DecodingError", "JSONDecodeError", "ParserError", "ResponseError", "ResponseParserError"),
    *("UnicodeDecodeError", "ValidationError"),
}
# Anthropic's client raises built-in errors for these.
_BROKEN_STREAM = re.compile(r"Unable to parse tool parameter JSON|Unexpected event order")
_BAD_ADDRESSES = {"InvalidURL", "SSLCertVerificationError", "UnsupportedProtocol"}


@dataclass(frozen=True)
class Fault:
    kind: Kind
    sentence: str
    retry_after: float | None = None


def diagnose(error: BaseException) -> Fault:
    """Explain an error that a model's `stream` raised."""
    chain = _causes(error)
    classes = {base.__name__ for cause in chain for base in type(cause).__mro__}
    status, headers, message = _response(chain)
    kind, cause, next_step = _judge(classes, status, message)
    return Fault(kind, f"{cause} ({_safe(message)}); {next_step}.", _retry_after(headers))


def _judge(classes: set[str], status: int | None, message: str) -> tuple[Kind, str, str]:
    if status == 402 or _NO_CREDIT.search(message):
        return "fatal", "The provider account is out of credit", "add credit or choose another model"
    if _OVER_ALLOWANCE.search(message):
        return "overflow", "The request is over the account's limit", "lower the window setting or raise the limit"
    if status == 429 or (status is None and "ModelThrottledException" in classes):
        return "throttled", "The provider is limiting requests", "try again later"
    if "ContextWindowOverflowException" in classes or status == 413 or _OVERFLOW.search(message):
        return "overflow", "The request does not fit the model's context", "check the window setting"
    return _judge_status(status) if status else _judge_transport(classes, message)


def _judge_status(status: int) -> tuple[Kind, str, str]:
    if status >= 500 or status in (408, 409, 424, 499):
        return "transient", "The provider is failing or overloaded", "try again later"
    if status in (401, 403):
        return "fatal", "The provider refused the credentials", "check the key and its access to this model"
    if status == 404:
        return "fatal", "The provider does not know this model", "check the model's name and the server's address"
    return "fatal", "The provider rejected the request", "check the model's name and that it supports tools"


def _judge_transport(classes: set[str], message: str) -> tuple[Kind, str, str]:
    if classes & _BAD_ADDRESSES:
        return "fatal", "The provider's address cannot be used", "check the address and its certificate"
    if classes & _TIMEOUTS:
        return "transient", "The provider did not answer in time", "try again later"
    if classes & _UNREACHABLE:
        return "transient", "The provider cannot be reached", "check its address and that it is running"
    if classes & _BROKEN_REPLIES or _BROKEN_STREAM.search(message):
        return "transient", UNREADABLE, "try again later"
    return "fatal", "The model call failed", "check the provider's settings"


def _causes(error: BaseException) -> list[BaseException]:
    """The error and those behind it, outermost first. Clients hide some with `from None`."""
    cause = error.__cause__ or (error.__context__ if error.__suppress_context__ else None)
    return [error] if cause is None or cause is error else [error, *_causes(cause)]


def _response(chain: list[BaseException]) -> tuple[int | None, Mapping[str, str], str]:
    """The HTTP error status, if there was one, with the headers and the provider's own words."""
    for error in chain:
        response: Any = getattr(error, "response", None)
        if isinstance(response, dict):  # botocore
            details, metadata = response.get("Error", {}), response.get("ResponseMetadata", {})
            status = metadata.get("HTTPStatusCode") or _STREAM_STATUS.get(details.get("Code"), 500)
            return status, metadata.get("HTTPHeaders", {}), details.get("Message") or str(error)
        if getattr(response, "is_error", False):  # httpx
            with suppress(ValueError, RuntimeError):
                return response.status_code, response.headers, _words(response.json())
            return response.status_code, response.headers, str(chain[0])
        if response is not None and isinstance(body := getattr(error, "body", None), dict):  # Anthropic, in mid-stream
            return _STREAM_STATUS.get(getattr(error, "type", ""), 500), {}, _words(body)
    return None, {}, str(chain[0]) or type(chain[0]).__name__


def _words(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return _words(inner)
    return str(body)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the provider asks for. A value that makes no sense, such as a past date, counts as none."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(header, "")):
            return float(value) * unit
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("retry-after", ""))
        if (seconds := date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()) > 0:
            return seconds
    return None


def _safe(message: str) -> str:
    """The message as one short, printable line without credentials."""
    for variable, value in os.environ.items():
        # Placeholder keys such as "x" would blot out ordinary words.
        if _SECRET_VARIABLE.search(variable) and len(value) >= 8:
            message = message.replace(value, "[hidden]")
    words = _SECRET_TEXT.sub("[hidden]", message).split()
    line = "".join(filter(str.isprintable, " ".join(words))).rstrip(".")
    return line if len(line) <= _LONGEST_DETAIL else line[:_LONGEST_DETAIL] + "…"
