"""`random`: any legal action, each as likely as the others."""

from citadels_agents.base import CompiledAgent
from citadels_env import View
from citadels_env.bot_api import CompiledBot, Floats, State, Stream, below, entry


@entry
def choose(view: State, parameters: Floats, rng: Stream) -> int:
    return view.legal[below(rng, view.legal_count)]


class RandomAgent(CompiledAgent):
    def __init__(self) -> None:
        super().__init__(CompiledBot(choose, needs_view=False))

    def exact_policy(self, view: View) -> dict[str, float]:
        legal = view.legal_actions()
        return dict.fromkeys(map(str, legal), 1 / len(legal))
