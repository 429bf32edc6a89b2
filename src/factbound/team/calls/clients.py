"""The Strands model that each model name stands for. No client retries: that is the gateway's job.

A provider's library is slow to import, so each is imported only when it is used.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from strands.models import BedrockModel, CacheConfig, Model

from factbound.team.calls.providers import ModelName, aws_session

if TYPE_CHECKING:
    from ssl import SSLContext

    from anthropic import AsyncAnthropic
    from boto3 import Session
    from openai import AsyncOpenAI

CONNECT_SECONDS = 20
HOSTED_READ_SECONDS = 5 * 60
READ_SECONDS = 15 * 60
"""A local model can read a long prompt for many minutes before its first token, and OpenAI's reason in silence."""


@dataclass(frozen=True)
class Wanted:
    name: ModelName
    max_tokens: int
    window: int
    cached: bool

    @property
    def cache(self) -> CacheConfig | None:
        return CacheConfig() if self.cached else None


class Clients:
    """The models of one run. Those of one provider share its connections, which are slow to set up."""

    def __init__(self) -> None:
        self._models: dict[Wanted, Model] = {}

    def model(self, wanted: Wanted) -> Model:
        """For a name that has passed `providers.check`."""
        if wanted not in self._models:
            builders = {
                "bedrock": self._bedrock,
                "anthropic": self._anthropic,
                "openai": self._openai,
                "ollama": self._ollama,
                "llamacpp": self._llamacpp,
            }
            self._models[wanted] = builders[wanted.name.provider](wanted)
        return self._models[wanted]

    @cached_property
    def _aws_session(self) -> Session:
        return aws_session()

    def _bedrock(self, wanted: Wanted) -> Model:
        from botocore.config import Config

        return BedrockModel(
            boto_session=self._aws_session,
            boto_client_config=Config(
                retries={"total_max_attempts": 1}, connect_timeout=CONNECT_SECONDS, read_timeout=HOSTED_READ_SECONDS
            ),
            model_id=wanted.name.id,
            max_tokens=wanted.max_tokens,
            context_window_limit=wanted.window,
            cache_config=wanted.cache,  # Strands leaves the marks out for a model that does not take them.
        )

    @cached_property
    def _anthropic_client(self) -> AsyncAnthropic:
        from anthropic import AsyncAnthropic, Timeout

        return AsyncAnthropic(max_retries=0, timeout=Timeout(HOSTED_READ_SECONDS, connect=CONNECT_SECONDS))

    def _anthropic(self, wanted: Wanted) -> Model:
        from strands.models.anthropic import AnthropicModel

        return AnthropicModel(
            client=self._anthropic_client,
            model_id=wanted.name.id,
            max_tokens=wanted.max_tokens,
            context_window_limit=wanted.window,
            cache_config=wanted.cache,
        )

    @cached_property
    def _openai_client(self) -> AsyncOpenAI:
        from openai import AsyncOpenAI, Timeout

        key = os.environ.get("OPENAI_API_KEY") or "unused"  # The client insists on one.
        return AsyncOpenAI(api_key=key, max_retries=0, timeout=Timeout(READ_SECONDS, connect=CONNECT_SECONDS))

    def _openai(self, wanted: Wanted) -> Model:
        from strands.models.openai import OpenAIModel

        class WithoutEmptyTools(OpenAIModel):
            """Strands sends `"tools": []` where there are none, which vLLM and Azure refuse."""

            def format_request(self, *arguments: Any, **options: Any) -> dict[str, Any]:
                request = super().format_request(*arguments, **options)
                return {name: part for name, part in request.items() if part != []}

        # OpenAI's reasoning models refuse max_tokens wherever they are hosted; many other servers know no other name.
        is_openai_model = not os.environ.get("OPENAI_BASE_URL") or re.match(r"o\d|gpt-\d", wanted.name.id)
        return WithoutEmptyTools(
            client=self._openai_client,
            model_id=wanted.name.id,
            params={"max_completion_tokens" if is_openai_model else "max_tokens": wanted.max_tokens},
            context_window_limit=wanted.window,
        )

    @cached_property
    def _certificates(self) -> SSLContext:
        from httpx import create_ssl_context

        return create_ssl_context()

    def _ollama(self, wanted: Wanted) -> Model:
        from httpx import Timeout
        from strands.models.ollama import OllamaModel

        # Strands makes a client for each call, and each would read the certificates again.
        client = {"timeout": Timeout(READ_SECONDS, connect=CONNECT_SECONDS), "verify": self._certificates}
        return OllamaModel(
            host=None,  # The client reads OLLAMA_HOST.
            ollama_client_args=client,
            model_id=wanted.name.id,
            max_tokens=wanted.max_tokens,
            options={"num_ctx": wanted.window},
        )

    def _llamacpp(self, wanted: Wanted) -> Model:
        from strands.models.llamacpp import LlamaCppModel

        address = os.environ.get("LLAMACPP_BASE_URL") or "http://localhost:8080"
        model = LlamaCppModel(
            base_url=address.rstrip("/").removesuffix("/v1"),
            timeout=(CONNECT_SECONDS, READ_SECONDS),
            model_id=wanted.name.id,
            params={"max_tokens": wanted.max_tokens},
            context_window_limit=wanted.window,
        )
        if key := os.environ.get("LLAMA_API_KEY"):
            model.client.headers["Authorization"] = f"Bearer {key}"
        return model
