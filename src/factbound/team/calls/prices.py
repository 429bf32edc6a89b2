"""Token counts in one convention for every provider, and what they cost."""

from collections.abc import Mapping
from dataclasses import dataclass

from factbound.team.calls.providers import ModelName

_COUNT_CACHE_APART = {"anthropic", "bedrock"}
# The providers that charge, by their names in genai-prices.
_SELLERS = {"anthropic": "anthropic", "bedrock": "aws", "openai": "openai"}


@dataclass(frozen=True)
class Tokens:
    """`input` is the whole prompt: the cache's reads and writes are parts of it."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


def tokens(name: ModelName, usage: Mapping[str, int]) -> Tokens:
    """The counts of one call, from the usage that Strands reported for it."""
    read, written = usage.get("cacheReadInputTokens") or 0, usage.get("cacheWriteInputTokens") or 0
    prompt, output = usage.get("inputTokens") or 0, usage.get("outputTokens") or 0
    if name.provider in _COUNT_CACHE_APART:
        prompt += read + written
    return Tokens(max(prompt, read + written), output, read, written)


def cost(name: ModelName, used: Tokens) -> float | None:
    """US dollars at list price, or None when it is unknown. Price one call at a time: long prompts can cost more."""
    if name.provider not in _SELLERS:
        return 0.0
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=used.input,
        output_tokens=used.output,
        cache_read_tokens=used.cache_read,
        cache_write_tokens=used.cache_write,
    )
    try:
        return float(genai_prices.calc_price(usage, name.id, provider_id=_SELLERS[name.provider]).total_price)
    except LookupError:
        return None
