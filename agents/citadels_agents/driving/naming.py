"""A bot as people name it in text: `mcts,simulations=200`, `mine.py:Bot`, `runs/quick`."""

import os
import re
from pathlib import Path
from typing import Any

from citadels_agents.model_files import SHIPPED_MODELS, SOLUTION_FILE, model_path
from citadels_env.common.names import letters, lookup
from citadels_env.common.overrides import overridden

# Imported on demand, so that torch is loaded only for a network.
BUILT_IN = {
    "random": "citadels_agents.random_bot:RandomAgent",
    "greedy": "citadels_agents.greedy:GreedyAgent",
    "heuristic": "citadels_agents.heuristic:HeuristicAgent",
    "mcts": "citadels_agents.mcts:MCTSAgent",
    "ppo": "citadels_agents.ppo:load_agent",
    "champion": "citadels_agents.champion:ChampionAgent",
    "solution": "citadels_agents.solution:SolutionAgent",
    "llm": "citadels_agents.llm:LLMAgent",
    "openspiel_ismcts": "citadels_agents.adapters.openspiel:ISMCTSAgent",
}
MAX_TEXT_LENGTH = 100_000

_SOLVED = (SOLUTION_FILE, "solution.json")  # Either will do, so that a missing policy is named as missing.
_NEXT_PARAMETER = re.compile(r",\s*(?=[\w.]+\s*=)")
_PARAMETER = re.compile(r""",\s*([\w.]+\s*=\s*(?:"(?:[^"\\]|\\.)*"|'[^']*')?.*?)(?=,\s*[\w.]+\s*=|\Z)""", re.DOTALL)


def read_bot(text: str, folders: tuple[str, ...]) -> dict[str, Any]:
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"a bot's text is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    text = text.strip()
    ends = [match.start() for match in _NEXT_PARAMETER.finditer(text)] + [len(text)]
    # A folder may have a comma in its name, as those of a sweep do.
    end = next((end for end in reversed(ends[1:20]) if _holds_a_model(text[:end], folders)), ends[0])
    described, keys = _read_type(text[:end].strip(), folders), set()
    for parameter in _PARAMETER.findall(text, end):
        key = parameter.partition("=")[0].strip()
        try:
            if key in keys or key == "type":
                raise ValueError(f"{key!r} is given twice")
            described = overridden(described, parameter)
        except ValueError as error:
            raise ValueError(f"the parameter {parameter!r}: {error}") from None
        keys.add(key)
    return described


def _read_type(text: str, folders: tuple[str, ...]) -> dict[str, Any]:
    source, _, class_name = (part.strip() for part in text.rpartition(":"))
    is_class = ":" in text and all(part.isidentifier() or part == "<locals>" for part in class_name.split("."))
    if text in BUILT_IN and text != "solution":  # That is a likely name for its folder, too.
        return {"type": text}
    if solution := solution_at(text, folders):
        return solution
    if text.endswith(".safetensors") or text in SHIPPED_MODELS or _holds_a_model(text, folders):
        return {"type": "ppo", "checkpoint": text}
    if text.endswith(".py"):
        raise ValueError(f"name the bot's class too, as in {text + ':Bot'!r}")
    if is_class and source and (not source.startswith(".") or "/" in source or source.endswith(".py")):
        return {"type": f"{source}:{class_name}"}
    if "/" in text or os.sep in text:
        return {"type": "ppo", "checkpoint": text}
    head = re.split(r"[\s,:;(]", text)[0]
    if letters(head) in BUILT_IN and letters(text) not in BUILT_IN:
        raise ValueError(f"cannot read the bot {text!r}: write its parameters as in '{head},key=value,key=value'")
    if ":" in text:
        raise ValueError(f"a bot of your own is named as 'file.py:Class' or 'module:Class', not {text!r}")
    return {"type": lookup(text, BUILT_IN, "bot")}


def folders_to_search(folder: str | os.PathLike[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys([os.path.abspath(folder or "."), os.getcwd()]))


def solution_at(path: str, folders: tuple[str, ...]) -> dict[str, Any] | None:
    """The bot, if this is the folder of `citadels solve` or its policy file."""
    place = path if os.path.exists(path) else str(located(path, folders))
    if path.endswith(".npz"):
        return {"type": "solution", "path": place}
    is_solved = path and any(os.path.exists(os.path.expanduser(Path(place, name))) for name in _SOLVED)
    return {"type": "solution", "path": os.path.join(place, SOLUTION_FILE)} if is_solved else None


def _holds_a_model(text: str, folders: tuple[str, ...]) -> bool:
    return bool(text) and not text.endswith(".py") and os.path.isfile(model_path(located(text, folders)))


def located(path: str | Path, folders: tuple[str, ...]) -> str | Path:
    places = (Path(folder, os.path.expanduser(path)) for folder in folders)
    return next((str(place) for place in places if os.path.exists(place)), path)
