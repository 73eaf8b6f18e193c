"""A whole new kind of experiment: how many moves do a bot's games take?"""

from citadels_agents import make_agent
from citadels_agents.specs import BotSpec
from citadels_env import play_game
from citadels_experiments.runs import Run


def play(task):
    bot, seed = task
    return {"moves": len(play_game([make_agent(bot.type)] * 2, seed, {"players": 2}).history)}


def measure_lengths(bot, games, out, play=play, **where):
    with Run(out, "lengths", **where) as run:
        spec = BotSpec.parse(bot)
        run.inputs.add(spec.fingerprints())
        run.claim({"bot": bot, "games": games}, ["lengths.json"])
        run.progress.start("Games", games)
        results = run.map(play, {seed: (spec, seed) for seed in range(games)}, run.folder.journal("games.jsonl"))
        run.folder.write_json("lengths.json", {"moves": [result["moves"] for result in results]})
    return run.folder.read_json("lengths.json")["moves"]
