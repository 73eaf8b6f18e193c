"""`citadels score`"""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments._support.text import printable
from citadels_experiments.commands._options import HouseRules, house_rules_from
from citadels_experiments.config_files import read_mapping
from citadels_experiments.errors import UserError
from citadels_experiments.play.calculator.reading import NAME_KEYS, Sheet
from citadels_experiments.play.calculator.scoring import Question, remarks, score
from citadels_experiments.play.display.terminal import make_console, score_sheet, verdict


def command(
    file: Annotated[Path, typer.Argument(help="A position in YAML or JSON: each player's city, and what else counts.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, and ask no questions.")] = False,
    rules: Annotated[
        str | None, typer.Option(help="The rule set, for a tie (default: the file's, or official).")
    ] = None,
    house_rules: HouseRules = None,
) -> None:
    """Add up the final scores of a game, line by line."""
    written, names = read_mapping(file, verbatim=NAME_KEYS), list[str]()
    in_person = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    try:
        sheet = Sheet(written, house_rules_from(house_rules))
        names = sheet.names
        game = score(sheet, rules, _ask if in_person else _refuse)
    except ValueError as error:
        cause = re.sub(r"position\.players\[(\d)\]", lambda match: names[int(match[1])], str(error))
        raise UserError(f"{file}: {cause}") from None
    notes = list(remarks(sheet, game))
    for note in notes:
        _tell(f"Note: {note}")
    if as_json:
        result = {"scores": game.scores, "winner": game.winner, "names": names, "lines": game.score_lines()}
        print(json.dumps(result | {"haunted_quarter": game.haunted_quarter_type(), "notes": notes}))
    else:
        make_console().print(score_sheet(game, names), verdict(game, names))


def _tell(words: str) -> None:
    print(printable(words), file=sys.stderr)


def _refuse(question: Question) -> None:
    raise UserError(f"{question.reason}. {question.text} To answer, {question.fix}.")


def _ask(question: Question) -> None:
    _tell(f"{question.reason}.")
    while True:
        try:
            if answer := input(f"{question.text} ").strip():
                return question.answer(answer)
        except EOFError:
            return _refuse(question)
        except ValueError as error:
            _tell(str(error))
