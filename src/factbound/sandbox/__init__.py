"""Python scripts over a run's tables, confined by the kernel."""

from factbound.sandbox.host import Sandbox
from factbound.sandbox.libraries import can_draw
from factbound.sandbox.records import Figure, Limits, Outcome, Tracked
from factbound.sandbox.support import unavailable

__all__ = ["Figure", "Limits", "Outcome", "Sandbox", "Tracked", "can_draw", "unavailable"]
