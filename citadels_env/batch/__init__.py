"""Many games stepped by one compiled call, on a pool of threads."""

from citadels_env.batch.env import BatchEnv
from citadels_env.batch.memory import BatchOutput
from citadels_env.batch.recent_events import EVENT_KINDS

__all__ = ["EVENT_KINDS", "BatchEnv", "BatchOutput"]
