"""What a user chose for a run. It is stored in run.json, so it never holds a secret."""

from pydantic import BaseModel, Field

NO_MODEL = "none"
ROLES = ("coordinator", "planner", "supervisor", "coder", "tracker", "validator", "reporter", "analyst", "describer")


class Caps(BaseModel, frozen=True, allow_inf_nan=False):
    """Limits on one start of a run. A resumed run gets them afresh."""

    calls: int = Field(default=150, ge=0)
    tokens: int = Field(default=2_000_000, ge=0)
    cost: float = Field(default=10.0, ge=0)
    minutes: float = Field(default=60.0, ge=0)


class Models(BaseModel, frozen=True):
    """Which models do the work, and how."""

    default: str = NO_MODEL
    roles: dict[str, str] = {}
    window: int = Field(default=100_000, ge=4_000)
    """The size of a model's context, in tokens."""
    parallel: int = Field(default=4, ge=1)
    skills: list[str] = []
    caps: Caps = Caps()

    def of(self, role: str) -> str:
        return self.roles.get(role, self.default)


class Settings(BaseModel, frozen=True):
    lang: str = "en"
    formats: list[str] = ["docx", "html"]
    models: Models = Models()
    approve_plan: bool = False
    reading: dict[str, object] = {}
