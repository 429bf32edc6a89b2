"""A database URL, taken apart so that its secrets go to the driver and nowhere else."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from factbound.errors import InputError

URL = re.compile(r"(postgres(?:ql)?|sc)://", re.IGNORECASE)
_PARTS = re.compile(
    r"(?:(?P<user>[^:@/?]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<place>(?:\[[\da-fA-F:]+\]|[\w.%-]*)(?::\d+)?(?:/[^@?;]*)?)(?:[?;](?P<options>[^@]*))?"
)
_CHOICES = ("schema", "tables")
# Any other option may be a credential, such as a header that a Spark service asks for.
_HARMLESS = {
    *("host", "port", "dbname", "user", "service", "connect_timeout", "application_name", "target_session_attrs"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding", "use_ssl", "user_id", "user_agent"),
}


@dataclass(frozen=True)
class Address:
    is_spark: bool
    place: str
    """The host, the port and the database."""
    public: str
    """The URL without its secrets, which is all that a run stores."""
    schema: str
    tables: list[str]
    for_driver: str = field(repr=False)
    secrets: list[str] = field(repr=False)

    def without_secrets(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def parse_address(url: str) -> Address:
    scheme = URL.match(url)
    parts = _PARTS.fullmatch(url, scheme.end()) if scheme else None
    if not scheme or not parts:
        raise InputError(
            "The database URL cannot be read. Write postgresql://USER@HOST:PORT/DATABASE or sc://HOST:PORT, "
            "with any @ or / in a password as %40 or %2F."
        )
    is_spark = scheme[1].lower() == "sc"
    start, opener, separator = ("sc://", "/;", ";") if is_spark else ("postgresql://", "?", "&")
    place, user, password = parts["place"].rstrip("/"), parts["user"], parts["password"]
    options = dict(option.partition("=")[::2] for option in (parts["options"] or "").split(separator) if option)
    hidden = {name: value for name, value in options.items() if name not in (*_HARMLESS, *_CHOICES)}

    def written(login: str | None, *left_out: str) -> str:
        kept = separator.join(f"{name}={value}" for name, value in options.items() if name not in left_out)
        return start + (f"{login}@" if login else "") + place + (opener + kept if kept else "")

    secrets = {spelling for secret in (password, *hidden.values()) if secret for spelling in (secret, unquote(secret))}
    return Address(
        is_spark=is_spark,
        place=unquote(place),
        public=written(user, *hidden),
        schema=unquote(options.get("schema", "")),
        tables=[name for name in unquote(options.get("tables", "")).split(",") if name],
        for_driver=written(f"{user}:{password}" if password else user, *_CHOICES),
        secrets=sorted(secrets, key=len, reverse=True),
    )
