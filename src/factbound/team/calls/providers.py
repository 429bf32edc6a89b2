"""Model names, and the Strands model that each one stands for. `faults` explains a model's errors.

A provider's client takes a second or two to import, so each is imported only when it is used.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from factbound.errors import InputError

if TYPE_CHECKING:
    from boto3 import Session
    from strands.models import CacheConfig, Model

CONNECT_SECONDS = 20
# A local model can read a long prompt for many minutes before its first token, and OpenAI's reason in silence.
READ_SECONDS = 15 * 60
HOSTED_READ_SECONDS = 5 * 60


@dataclass(frozen=True)
class ModelName:
    provider: str
    id: str

    @classmethod
    def parse(cls, text: str) -> Self:
        provider, _, model_id = text.strip().partition(":")
        if not provider or not model_id:
            raise InputError(f"{text!r} is not a model name. Write PROVIDER:ID, with one of {', '.join(_BUILDERS)}.")
        return cls(provider, model_id)

    def __str__(self) -> str:
        return f"{self.provider}:{self.id}"


@dataclass(frozen=True)
class _Settings:
    id: str
    max_tokens: int
    window: int
    cache: CacheConfig | None


def check(name: ModelName) -> None:
    """Raise InputError if the provider is unknown or lacks a setting. No model is called."""
    match name.provider:
        case "bedrock":
            _check_aws(name)
        case "anthropic" if not _any_set("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"):
            raise InputError(f"{name} needs a key. Set ANTHROPIC_API_KEY.")
        case "openai" if not _any_set("OPENAI_API_KEY", "OPENAI_BASE_URL"):
            raise InputError(f"{name} needs a key. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
        case unknown if unknown not in _BUILDERS:
            raise InputError(f"Unknown model provider {unknown!r}. Choose from: {', '.join(_BUILDERS)}.")


def build(name: ModelName, *, max_tokens: int, cache: bool, window: int) -> Model:
    """The model for a name that passed `check`. Its client never retries: that is the caller's job."""
    from strands.models import CacheConfig

    return _BUILDERS[name.provider](_Settings(name.id, max_tokens, window, CacheConfig() if cache else None))


def _any_set(*variables: str) -> bool:
    return any(os.environ.get(variable) for variable in variables)


def _aws_session() -> Session:
    import boto3

    # The AWS command line and most SDKs read AWS_REGION; boto3 itself reads only AWS_DEFAULT_REGION.
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)


def _check_aws(name: ModelName) -> None:
    from botocore.exceptions import BotoCoreError

    try:
        session = _aws_session()
        if not session.region_name:
            raise InputError(f"{name} needs an AWS region. Set AWS_REGION.")
        if not _any_set("AWS_BEARER_TOKEN_BEDROCK") and session.get_credentials() is None:
            raise InputError(
                f"{name} needs AWS credentials. "
                "Set AWS_PROFILE, AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
    except BotoCoreError as error:
        raise InputError(f"{name} cannot use your AWS settings ({error}). Correct them and try again.") from error


def _bedrock(settings: _Settings) -> Model:
    from botocore.config import Config
    from strands.models import BedrockModel

    client = Config(
        retries={"total_max_attempts": 1}, connect_timeout=CONNECT_SECONDS, read_timeout=HOSTED_READ_SECONDS
    )
    return BedrockModel(
        boto_session=_aws_session(),
        boto_client_config=client,
        model_id=settings.id,
        max_tokens=settings.max_tokens,
        context_window_limit=settings.window,
        cache_config=settings.cache,  # Strands leaves the marks out for a model that does not take them.
    )


def _anthropic(settings: _Settings) -> Model:
    from anthropic import Timeout
    from strands.models.anthropic import AnthropicModel

    return AnthropicModel(
        client_args={"max_retries": 0, "timeout": Timeout(HOSTED_READ_SECONDS, connect=CONNECT_SECONDS)},
        model_id=settings.id,
        max_tokens=settings.max_tokens,
        context_window_limit=settings.window,
        cache_config=settings.cache,
    )


def _openai(settings: _Settings) -> Model:
    from openai import Timeout
    from strands.models.openai import OpenAIModel

    class WithoutEmptyTools(OpenAIModel):
        """Strands sends `"tools": []` where there are none, which vLLM and Azure refuse."""

        def format_request(self, *arguments: Any, **options: Any) -> dict[str, Any]:
            return {name: part for name, part in super().format_request(*arguments, **options).items() if part != []}

    # OpenAI's reasoning models refuse max_tokens wherever they are hosted; many compatible servers know no other name.
    is_openai_model = not _any_set("OPENAI_BASE_URL") or re.match(r"o\d|gpt-\d", settings.id)
    return WithoutEmptyTools(
        client_args={
            "api_key": os.environ.get("OPENAI_API_KEY") or "unused",  # The client insists on one.
            "max_retries": 0,
            "timeout": Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        },
        model_id=settings.id,
        params={"max_completion_tokens" if is_openai_model else "max_tokens": settings.max_tokens},
        context_window_limit=settings.window,
    )


def _ollama(settings: _Settings) -> Model:
    from httpx import Timeout
    from strands.models.ollama import OllamaModel

    return OllamaModel(
        host=None,  # The client reads OLLAMA_HOST.
        ollama_client_args={"timeout": Timeout(READ_SECONDS, connect=CONNECT_SECONDS)},
        model_id=settings.id,
        max_tokens=settings.max_tokens,
        options={"num_ctx": settings.window},
    )


def _llamacpp(settings: _Settings) -> Model:
    from strands.models.llamacpp import LlamaCppModel

    address = os.environ.get("LLAMACPP_BASE_URL") or "http://localhost:8080"
    model = LlamaCppModel(
        base_url=address.rstrip("/").removesuffix("/v1"),
        timeout=(CONNECT_SECONDS, READ_SECONDS),
        model_id=settings.id,
        params={"max_tokens": settings.max_tokens},
        context_window_limit=settings.window,
    )
    if key := os.environ.get("LLAMA_API_KEY"):
        model.client.headers["Authorization"] = f"Bearer {key}"
    return model


_BUILDERS = {"bedrock": _bedrock, "anthropic": _anthropic, "openai": _openai, "ollama": _ollama, "llamacpp": _llamacpp}
