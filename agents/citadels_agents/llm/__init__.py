"""`llm`: a language model behind any server that speaks OpenAI's chat protocol. It needs the `llm` extra."""

from citadels_agents.llm.agent import LLMAgent
from citadels_agents.llm.replies import UnusableReplyError

__all__ = ["LLMAgent", "UnusableReplyError"]
