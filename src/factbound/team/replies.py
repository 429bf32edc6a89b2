"""The one form in which workers answer."""

import re
from typing import Literal, cast

ReplyStatus = Literal["SUCCESS", "PARTIAL_SUCCESS", "ERROR"]


def reply(status: ReplyStatus, completed: str = "", insights: str = "", files: str = "") -> str:
    parts = {"Status": status, "Completed Tasks": completed, "Key Insights": insights, "Generated Files": files}
    return "\n".join(f"{name}: {text}" for name, text in parts.items() if text)


def status_of(text: str) -> ReplyStatus:
    """A reply that is not in the form proves nothing either way, so it counts as partial."""
    match = re.search(r"Status\W*(SUCCESS|PARTIAL_SUCCESS|ERROR)\b", text)
    return cast(ReplyStatus, match[1]) if match else "PARTIAL_SUCCESS"
