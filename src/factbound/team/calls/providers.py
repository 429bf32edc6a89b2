"""Model names, and whether each provider has the settings that it needs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from factbound.errors import InputError

if TYPE_CHECKING:
    from boto3 import Session

PROVIDERS = ("bedrock", "anthropic", "openai", "ollama", "llamacpp")


@dataclass(frozen=True)
class ModelName:
    provider: str
    id: str

    @classmethod
    def parse(cls, text: str) -> Self:
        provider, _, model_id = text.strip().partition(":")
        if not provider or not model_id:
            raise InputError(f"{text!r} is not a model name. Write PROVIDER:ID, with one of {', '.join(PROVIDERS)}.")
        return cls(provider, model_id)

    def __str__(self) -> str:
        return f"{self.provider}:{self.id}"


def check(name: ModelName) -> None:
    """Raise InputError if the provider is unknown or lacks a setting. No model is called."""
    match name.provider:
        case "bedrock":
            _check_aws(name)
        case "anthropic" if not _any_set("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"):
            raise InputError(f"{name} needs a key. Set ANTHROPIC_API_KEY.")
        case "openai" if not _any_set("OPENAI_API_KEY", "OPENAI_BASE_URL"):
            raise InputError(f"{name} needs a key. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
        case unknown if unknown not in PROVIDERS:
            raise InputError(f"Unknown model provider {unknown!r}. Choose from: {', '.join(PROVIDERS)}.")


def _any_set(*variables: str) -> bool:
    return any(os.environ.get(variable) for variable in variables)


def aws_session() -> Session:
    import boto3

    # The AWS command line and most SDKs read AWS_REGION; boto3 itself reads only AWS_DEFAULT_REGION.
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)


def _check_aws(name: ModelName) -> None:
    from botocore.exceptions import BotoCoreError

    try:
        session = aws_session()
        if not session.region_name:
            raise InputError(f"{name} needs an AWS region. Set AWS_REGION.")
        if not _any_set("AWS_BEARER_TOKEN_BEDROCK") and session.get_credentials() is None:
            raise InputError(
                f"{name} needs AWS credentials. "
                "Set AWS_PROFILE, AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
    except BotoCoreError as error:
        raise InputError(f"{name} cannot use your AWS settings ({error}). Correct them and try again.") from error
