"""The conversation: tell what happened, ask, and carry out what is typed."""

import shlex
from pathlib import Path

from rich.console import Console
from rich.text import Text

from citadels_env import Action, View
from citadels_env.catalogue.cards import CARDS
from citadels_env.common.files import user_path
from citadels_env.common.names import did_you_mean, lookup
from citadels_env.render.questions import question
from citadels_experiments.errors import RunError
from citadels_experiments.play.display.guide import rule_lines
from citadels_experiments.play.display.notes import favourites
from citadels_experiments.play.display.terminal import event_lines, score_sheet, verdict
from citadels_experiments.play.display.words import one_line
from citadels_experiments.play.match import Match, Player, SaveError
from citadels_experiments.play.terminal import menu, screen
from citadels_experiments.play.terminal.typed import meant

COMMANDS = {
    "3, or gold": "Make a choice, by its number or by words that only it has.",
    "hint": "What a bot would do in your place. It sees only what you see.",
    "table": "Show the table and the menu again.",
    "guide": "What this game's characters and unique districts do.",
    "? NAME": "What one card does.",
    "back": "Take back a move that you have begun, if nothing has come of it yet.",
    "log": "All that you have seen happen.",
    "save [FILE]": "Save to another file from now on. Every move is saved as it is made.",
    "quit": "Leave, to go on later. So do Ctrl-C and Ctrl-D.",
}


class Dialogue:
    def __init__(self, match: Match, adviser: Player, console: Console) -> None:
        self.match, self.console, self._adviser = match, console, adviser
        (self._seat,) = match.people
        self._told = 0  # how many events the player has been told

    def run(self) -> None:
        """Play until the game ends or the player leaves. Either way, and after an error too, the game is saved."""
        self._welcome()
        try:
            self._play()
        except EOFError:
            self.console.print()
        finally:
            self._leave()

    def _welcome(self) -> None:
        view = self.match.game.view(self._seat)
        events = view.events()
        rounds = [index for index, event in enumerate(events) if event.kind == "round"]
        self._told = rounds[-1] if len(rounds) > 1 else 0
        self._say(f"You are {self.match.names[view.seat]}. Type a choice's number, or help.")
        for line in rule_lines(view.options):
            self._say(line)
        self._say(f"Cast: {', '.join(CARDS[name].title for name in view.cast)}.")

    def _play(self) -> None:
        match, table_is_stale = self.match, True
        while True:
            table_is_stale |= match.waits_for_bot
            while match.waits_for_bot:
                match.play_bots()
            view = match.game.view(self._seat)
            table_is_stale |= self._tell(view)
            if view.is_over:
                break
            legal = view.legal_actions()
            # A forced choice is still asked while `back` is open: the only target may be the player's own district.
            if len(legal) == 1 and not match.can_go_back and self._move(legal[0]):
                continue
            self._show(view, with_table=table_is_stale)
            table_is_stale = False
            if (action := self._ask(view)) is not None:
                self._move(action)
        self.console.print("", score_sheet(match.game, match.names), verdict(match.game, match.names), sep="\n")
        if view.truncated:
            self._say("The game was cut short by the limit on rounds.")

    def _move(self, action: Action) -> bool:
        try:
            self.match.move(action)
        except SaveError as error:
            self._say(f"{error} Free some space, or type save and another file.")
            return False
        return True

    def _tell(self, view: View) -> bool:
        """Print what has happened since the last time, and return whether a round has begun."""
        events = view.events(since=self._told)
        self._told += len(events)
        for line in event_lines((event for event in events if event.kind != "pack"), self.match.names):
            self.console.print(line)
        return any(event.kind == "round" for event in events)

    def _show(self, view: View, with_table: bool) -> None:
        names = self.match.names
        self.console.print()
        if with_table:
            self.console.print(screen.table(view, names), "", sep="\n")
        if self.match.unsaved:
            self._say(f"Cannot save to {self.match.file.path}: {self.match.unsaved}. Try save with another file.")
        asked = question(view, names) + " (Or type back.)" * self.match.can_go_back
        self.console.print(screen.own_cards(view), screen.menu(asked, menu.choices(view, names)))

    def _ask(self, view: View) -> Action | None:
        """The player's choice, or None once they have gone back."""
        choices = menu.choices(view, self.match.names)
        while True:
            try:
                line = input("> ").strip()
                if line.casefold() in ("back", "undo"):
                    self.match.go_back()
                    return None
                if line and not self._obey(line, view, choices):
                    return meant(line, choices).action
            except ValueError as error:
                self._say(str(error))

    def _obey(self, line: str, view: View, choices: list[menu.MenuItem]) -> bool:
        """Carry the line out if it is a command, and return whether it was one."""
        word, _, rest = (f"help {line[1:]}" if line.startswith("?") else line).partition(" ")
        match word.casefold(), rest.strip():
            case "help", "":
                self.console.print(screen.columns(COMMANDS.items()))
            case "help", card:
                self._explain(card, view)
            case "hint", "":
                self._hint(choices)
            case "table", "":
                self._show(view, with_table=True)
            case "guide", "":
                uniques = [name for name in view.uniques if view.options.numbers.copies[name]]
                self.console.print(screen.card_guide([*view.cast, *uniques], view.options))
            case "log", "":
                self.console.print(*event_lines(view.events(), self.match.names), sep="\n")
            case "save", name:
                self._save_as(user_path(name.strip("'\"")) if name else self.match.file.path)
            case "quit" | "exit" | "q", "":
                raise EOFError
            case _:
                return False
        return True

    def _explain(self, typed: str, view: View) -> None:
        try:
            self.console.print(screen.card_guide([lookup(typed, CARDS, "card")], view.options))
        except ValueError:
            self._say(f"Sorry, unknown card {typed!r}. {did_you_mean(typed, CARDS)}Type guide for a list.")

    def _hint(self, choices: list[menu.MenuItem]) -> None:
        action, note = self._adviser.choose(self.match.game)
        labels = {str(choice.action): f"{number} ({choice.words})" for number, choice in enumerate(choices, 1)}
        self._say(f"The bot {self._adviser.name} would choose {labels[str(action)]}.")
        for line in favourites(note, lambda name: labels.get(name, name)):
            self._say(f"  {line}")

    def _save_as(self, path: Path) -> None:
        self.match.save_as(path)
        self._say(f"Saved to {path}.")

    def _leave(self) -> None:
        path = self.match.file.path
        self.match.save()
        if self.match.unsaved:
            raise RunError(f"cannot save to {path}: {self.match.unsaved}. The last save there stands.")
        file = shlex.quote(str(path))
        if self.match.game.is_over:
            self._say(f"Saved. To watch it with all cards shown: citadels replay {file} --html game.html")
        else:
            self._say(f"Saved. To go on: citadels play --resume {file}")

    def _say(self, words: str) -> None:
        self.console.print(Text(one_line(words)), soft_wrap=True)
