"""A replay as scenes: what each viewer may see after each step."""

from collections.abc import Iterator, Sequence
from typing import Any

from citadels_env import Game, GameOptions, Replay, ReplayError
from citadels_env.replays import Frame
from citadels_experiments.play.display.endings import forfeits
from citadels_experiments.play.display.notes import read_note
from citadels_experiments.play.display.scenes import Moment, Watcher
from citadels_experiments.play.display.words import action_words, seat_names
from citadels_experiments.play.replay_files import options_of


def scenes(replay: Replay, viewers: Sequence[int | None]) -> Iterator[list[list[Any]]]:
    """For each step and viewer: [table, cast, move, log, then one item per seat]."""
    names, game, options = seat_names(replay.names), _start_again(replay), options_of(replay)
    watchers, forfeit_steps = [Watcher(viewer, options.numbers.city_size) for viewer in viewers], forfeits(replay)
    for step, frame in enumerate(replay.frames):
        try:
            if game and frame.action:
                game.step(frame.action)
            lines = (game or _as_it_stands(frame.position, options)).score_lines()
            moment = Moment(frame, game, lines, names, [seat for seat, first in forfeit_steps.items() if first <= step])
            yield [_scene(watcher, moment) for watcher in watchers]
        except (KeyError, ValueError, TypeError, AttributeError, IndexError) as error:
            raise ReplayError(f"step {step} is damaged, and cannot be shown ({error!r})") from None


def _start_again(replay: Replay) -> Game | None:
    """The game at its start, if these rules reproduce it."""
    try:
        replay.rerun()
    except ReplayError:
        return None
    return replay.first_game()


def _as_it_stands(position: dict[str, Any], options: GameOptions) -> Game:
    table = {"crown": position["crown"], "players": [player | {"characters": []} for player in position["players"]]}
    return Game.from_final_position(table, uniques="random", house_rules=options.house_rules)


def _scene(watcher: Watcher, moment: Moment) -> list[Any]:
    scene, ending = watcher.watch(moment), moment.ending
    log = [
        ["win", " ".join([ending.verdict, *ending.remarks]), ending.winner]
        if ending and event.kind == "win"
        else [event.kind, event.sentence(moment.names), event.seat]
        for event in watcher.events(moment)
        if event.is_told
    ]
    return [scene["table"], scene["cast"], _move(moment.frame, watcher, moment.names), log, *scene["seats"]]


def _move(frame: Frame, watcher: Watcher, names: Sequence[str]) -> dict[str, Any] | None:
    """Another seat's action and notes are left out: they name its cards. The log tells what became public."""
    if frame.seat is None or frame.action is None:
        return None
    if not watcher.sees(frame.seat):
        return {"seat": frame.seat}
    numbers, remarks = read_note(frame.note)
    options = [
        {"action": action_words(action, frame.seat, names), "played": action == frame.action, **measures}
        for action, measures in numbers.items()
    ]
    action = action_words(frame.action, frame.seat, names)
    return {"seat": frame.seat, "action": action, "options": options, "remarks": remarks}
