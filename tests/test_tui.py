"""The Textual interface, played through Pilot at 80x24."""

import asyncio
import tomllib
from contextlib import asynccontextmanager
from functools import wraps
from threading import Event

import pytest
from support import HOUSE, TESTS, TINY, Scripted, scene

from tellwright import Playthrough, load_game
from tellwright.console.tui.app import Tellwright
from tellwright.console.tui.play import PlayScreen
from tellwright.console.tui.popups import CheckScreen, SkillMenu
from tellwright.console.tui.start import StartScreen
from tellwright.console.tui.story import StoryView
from tellwright.stores.runfile import RunFile, new_run_path
from tellwright.stores.runlog import RunError

AWKWARD = "[/ [b {x} 20% [@click=app.quit]$red"


def piloted(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 600))

    return run


class Player:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def turn(self):
        return self.app.screen.standing.turn

    @property
    def story(self):
        return self.app.screen.query_one(StoryView)

    @property
    def told(self):
        """All that the story view holds, in sight or not."""
        shown = (it for it in self.story.query("Linked, Static") if it.parent.display)
        return "\n".join(str(it.content) for it in shown)

    @property
    def prompt(self):
        return self.app.screen.query_one("Prompt")

    def sees(self, words):
        return words in " ".join(" ".join(self.lines).split())

    def spot(self, words):
        return next((line.index(words), y) for y, line in enumerate(self.lines) if words in line)

    async def until(self, holds):
        while not holds():
            await asyncio.sleep(0.01)

    async def drawn(self):
        """One frame lays new text out, the next scrolls to it, and the third shows that."""
        for _ in range(3):
            await self.pilot.pause()
            await self.app.screen.wait_for_refresh()

    async def rest(self):
        """Waits for the turn, and skips its transition."""
        while (
            not isinstance(self.app.screen, PlayScreen)
            or self.app.screen.busy
            or not self.app.screen.standing
        ):
            assert not self.app.return_value
            await (self.press("space") if isinstance(self.app.screen, CheckScreen) else asyncio.sleep(0.01))
        await self.drawn()

    async def send(self, line):
        self.prompt.value = line
        await self.press("enter")

    async def say(self, *lines):
        for line in lines:
            await self.send(line)
            await self.rest()

    async def click(self, words):
        await self.pilot.click(offset=self.spot(words))
        await self.pilot.pause()


@asynccontextmanager
async def playing(game=HOUSE, model=None, *, seed=1, size=(80, 24), wait=True):
    def opener(game, run, notify):
        path = run or new_run_path("test")
        return Playthrough(game and load_game(game), model=model, seed=seed, run=path, notify=notify)

    async with Tellwright(opener, game and (str(game), None)).run_test(size=size) as pilot:
        player = Player(pilot)
        if game and wait:
            await player.rest()
        yield player


class Held:
    """A scripted model's reply, which comes only while `free` is set."""

    def __init__(self, tail=" the cold air on your face."):
        self.tail, self.asked, self.free = tail, Event(), Event()
        self.free.set()

    def __call__(self, _):
        self.asked.set()
        assert self.free.wait(120)
        return self.tail

    def hold(self):
        self.free.clear()
        self.asked.clear()


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(Playthrough, "work_ahead", lambda _: None)  # It would have the replies ready.
    held = Held()
    yield held
    held.free.set()


@piloted
async def test_tower_is_played_from_the_start_screen_to_an_ending_by_keyboard():
    walks = tomllib.loads((TESTS / "walkthroughs" / "tower.toml").read_text())["walkthroughs"]
    walk = min(walks, key=lambda it: len(it["commands"]))
    async with playing(None, seed=walk["seed"]) as player:
        await player.until(lambda: player.sees("Eleven Minutes Slow"))
        await player.press("enter")
        await player.rest()
        for command in walk["commands"]:
            options = [option.text for option in player.turn.options]
            if command in options:
                await player.press(str(options.index(command) + 1), "enter")
                await player.rest()
            else:
                await player.say(command)
        await player.press(*["pagedown"] * 4)
        assert player.sees(f"The End: {walk['ending']}")
        await player.press("tab", "right", "enter")
        await player.until(lambda: player.sees("Continue") and player.sees("ended · turn"))


@piloted
async def test_observe_think_and_act_by_mouse():
    async with playing("forest", seed=3, size=(100, 60)) as player:
        opening = player.turn
        for keyword, choice in zip(opening.keywords, (0, 1), strict=False):
            observation = next(it for it in opening.blocks if it.skill and keyword.word in it.text)
            row = player.spot(observation.skill.upper())[1] + 1
            at = (player.lines[row].index(keyword.word), row)
            await player.pilot.hover(offset=at)
            await player.until(lambda: player.sees(f"Think with {keyword.skills[0]}"))  # noqa: B023
            await player.pilot.click(offset=at)
            await player.until(lambda: player.sees("suggested"))
            assert player.app.screen.query_one("VerticalGroup").region.offset == (at[0], at[1] + 1)
            await player.pilot.click(offset=(at[0] + 4, at[1] + 2 + choice))
            await player.rest()
            assert player.turn.blocks[0].skill == keyword.skills[choice]

        actions = player.turn.actions
        assert len({action.keyword for action in actions}) == 2
        assert all(player.sees(action.text) for action in actions)
        first = f"[{actions[0].skill}]"
        await player.pilot.hover(offset=player.spot(first))
        await player.until(lambda: player.sees(f"{actions[0].skill}: {actions[0].odds:.0%} to succeed"))
        await player.pilot.click(offset=player.spot(first))
        await player.until(lambda: isinstance(player.app.screen, CheckScreen) and player.sees("SUCCESS"))
        card = " ".join(player.lines)
        await player.pilot.click(offset=(0, 0))
        await player.rest()
        assert f"You roll {player.turn.check.roll}," in card
        assert player.turn.scene != opening.scene
        assert actions[0].text not in player.told
        assert opening.blocks[-1].text not in player.told
        await player.click("Story")
        await player.until(lambda: player.sees("Esc closes"))
        await player.press("home")
        await player.until(lambda: player.sees(opening.scene))


@piloted
async def test_keywords_and_actions_are_reached_by_keyboard():
    async with playing("forest", seed=3) as player:
        keyword = player.turn.keywords[1]
        await player.press("tab", "right", "enter")
        assert isinstance(player.app.screen, SkillMenu)
        await player.press("down", "enter")
        await player.rest()
        actions = player.turn.actions
        assert (player.turn.blocks[0].skill, actions[0].keyword) == (keyword.skills[1], keyword.word)
        await player.press("tab", "down", "enter")
        await player.until(lambda: isinstance(player.app.screen, CheckScreen))
        await player.press("l")
        await player.rest()
        assert (player.turn.check.stat, player.prompt.value) == (actions[1].skill, "l")


@piloted
async def test_history_completion_undo_retry_and_questions():
    async with playing() as player:
        await player.press(*"take la", "tab")
        assert player.prompt.value == "take lamp"
        await player.press("enter")
        await player.rest()
        await player.press("x", "up")
        assert player.prompt.value == "take lamp"
        await player.press("down")
        assert player.prompt.value == "x"
        await player.press("escape", "ctrl+r")
        await player.rest()
        assert (player.app.screen.standing.record.take, player.told.count("> take lamp")) == (1, 1)
        await player.press("ctrl+z")
        await player.rest()
        assert "lamp" not in player.turn.inventory
        assert player.sees("Undone.")
        assert "> take lamp" not in player.told

        await player.say("attack guard")
        assert player.sees(f"1 {player.turn.choices[0]}")
        await player.press("escape")
        await player.say("1")
        assert "It booms." in player.told


@piloted
async def test_the_panels():
    async with playing("forest", seed=3, size=(80, 44)) as player:
        await player.send("inv")
        await player.until(lambda: player.sees("Can be used to: read"))
        await player.press("right")
        for words in ("7 MANNERS", "Thinking skills", "Pineal Gland", "5 Laetitia"):
            assert player.sees(words)
        await player.click("Pineal Gland")
        await player.click("Help")
        assert player.sees("think KEYWORD")
        await player.press("f4", "tab", "enter")
        await player.rest()
        assert "> travel The Coppice" in player.told
        assert player.turn.scene != "The Wood Gate"


@piloted
async def test_markup_and_escapes_stay_text(write):
    odd = f"{AWKWARD}\\u001b[2J\\\\"
    shown = f"{AWKWARD}\\x1b[2J\\"
    option = f'options = [{{ text = "Wave {odd}", outcome = "So {odd}" }}]'
    item = f'{{ name = "{AWKWARD}", summary = "It {odd}" }}'
    persona = f'[player_persona]\nsummary = "Me {odd}"\nattributes = []\ninventory = [{item}]\n'
    game = write(TINY.replace('"Tiny"', f'"T {AWKWARD}"') + scene(AWKWARD, option) + persona)
    async with playing(game, Scripted(tail=f" {AWKWARD}\x1b[2J."), size=(200, 60)) as player:

        def check(*phrases):
            assert [phrase for phrase in phrases if not player.sees(phrase)] == []
            assert not any("\x1b" in line for line in player.lines)

        await player.say("1", f"say {AWKWARD}\x1b[2J", "look")
        check(f"1 Wave {shown}", f"So {shown}", f"> say {AWKWARD}\\x1b[2J", f"{AWKWARD} · T {AWKWARD}")
        player.app._tell(f"Oh {AWKWARD}\x1b[2J")
        await player.until(lambda: player.sees(f"Oh {AWKWARD}\\x1b[2J"))
        for key, phrase in (("f2", f"It {shown}"), ("f3", f"Me {shown}"), ("f5", f"So {shown}")):
            await player.press(key)
            await player.pilot.pause()
            check(phrase)
        await player.press("escape", "f6")
        assert f"{AWKWARD}\\x1b[2J." in str(player.app.screen.query_one("#record").content)
        await player.press("ctrl+n")
        await player.until(lambda: player.sees("Another file"))
        check(f"T {AWKWARD} {AWKWARD}"[:60])


@piloted
async def test_settled_text_shows_while_the_model_works_and_escape_cancels(held):
    async with playing("tower", Scripted(tail=held)) as player:
        before, opening = player.turn, player.told
        held.hold()
        await player.send("3")
        await player.until(lambda: held.asked.is_set() and player.sees("The tower goes up a hundred feet"))
        assert "The train sets you down" not in player.told
        await player.press("1", "enter", "f6")
        await player.until(lambda: player.sees("Node narrate"))
        await player.press("f6", "escape")
        held.free.set()
        await player.rest()
        assert (player.turn.scene, player.turn.turn, player.prompt.value) == (before.scene, 0, "1")
        assert player.told == f"{opening}\n> Walk down into the town\nCancelled. Nothing has changed."
        await player.say("3")
        assert player.turn.scene == "Market Square"


@piloted
async def test_the_view_follows_a_short_answer_and_stops_at_the_start_of_a_long_one():
    async with playing("tower") as player:
        await player.until(lambda: player.sees("▼ more"))
        assert player.sees("Michaelmas")
        await player.say("1")
        await player.until(
            lambda: player.sees("You now have the silver watch.") and not player.sees("▼ more")
        )


@piloted
async def test_a_turn_that_cannot_be_saved_is_taken_off_the_screen(monkeypatch):
    def full(*_):
        raise RunError("The disk is full.")

    async with playing("tower") as player:
        opening = player.told
        with monkeypatch.context() as patch:
            patch.setattr(RunFile, "append", full)
            await player.say("3")
        assert player.told == f"{opening}\n> Walk down into the town\nThe disk is full."
        await player.say("3")
        assert player.turn.scene == "Market Square"


@piloted
async def test_a_line_that_the_gate_refuses_is_only_in_the_overlay():
    async with playing("tower", Scripted(tail=" a dragon called Zog.")) as player:
        assert "Zog" not in player.told
        await player.press("f6")
        assert player.sees("Zog")


@piloted
async def test_the_view_stays_put_while_the_player_reads_back(held):
    async with playing("forest", Scripted(tail=held), seed=3) as player:
        await player.say("think hedge")
        held.hold()
        await player.send("act 1")
        await player.until(held.asked.is_set)
        await player.press("pageup")
        reading = player.lines[1:15]
        held.free.set()
        await player.rest()
        assert player.turn.scene == "The Rookery"
        assert [line[:-2] for line in player.lines[1:15]] == [line[:-2] for line in reading]
        assert player.sees("▼ more")
        await player.say("look")
        assert "> think hedge" not in player.told


@piloted
async def test_the_overlay_shows_recognition():
    async with playing(
        "tower", Scripted(tail=" a place where you have been before."), size=(160, 70)
    ) as player:
        await player.say("3", "go station")
        await player.press("f6")
        record = " ".join(str(player.app.screen.query_one("#record").content).split())
        for words in ("repeat count 2", "In the prompt: RECOGNITION:", "recognition cue present", "×2"):
            assert words in record
        assert player.sees("Node idle Model ready")
        assert player.sees("recognised: yes, location")


@piloted
async def test_templates_narrate_while_the_model_downloads(monkeypatch):
    arrived = Event()

    def load_model(name, notify):
        notify(f"Downloading {name} from a/b: 40%")
        arrived.wait(120)
        return Scripted()

    monkeypatch.setattr("tellwright.graphs.narrating.load_model", load_model)
    async with playing("tower", "weights", wait=False) as player:
        await player.until(lambda: player.sees("Play with templates") and player.sees("Michaelmas"))
        assert player.sees("40% Downloading weights from a/b")
        await player.press("enter")
        await player.rest()
        assert (player.turn.status, player.told.count("Michaelmas")) == ("ok", 1)
        arrived.set()
        await player.until(lambda: player.sees("model ready") and not player.sees("Downloading"))
        await player.say("3")
        assert "model" in {block.source for block in player.turn.blocks}


@piloted
async def test_the_start_screen_opens_a_file_and_continues_a_run():
    async with playing(None) as player:
        await player.until(lambda: player.sees("Another file"))
        await player.press("end", "enter", *"[/nope", "enter")
        await player.until(lambda: player.sees('There is no game file "[/nope"'))
        assert isinstance(player.app.screen, StartScreen)
        player.app.screen.query_one("Input").value = f"'{HOUSE}'"
        await player.press("enter")
        await player.rest()
        await player.say("take lamp")
        told = player.told
        await player.press("ctrl+n")
        await player.until(lambda: player.sees("The Test House Hall · turn 1"))
        await player.press("enter")
        await player.rest()
        assert player.told == told


@piloted
async def test_no_color_and_a_resize(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing("tower", size=(130, 600)) as player:
        assert player.sees("Carrying")
        await player.press("f7")
        await player.pilot.resize_terminal(80, 24)
        await player.pilot.pause()
        assert not player.sees("Carrying")
        assert all(player.sees(words) for words in ("3 Walk down into the town", "Help", "Quit"))
        styles = [it.style for strip in player.app.screen._compositor.render_strips() for it in strip]
        assert all(it.is_default for style in styles if style for it in (style.color, style.bgcolor) if it)


@pytest.mark.model
@piloted
async def test_a_thought_on_the_real_model(real_model):
    async with playing("forest", real_model, seed=3) as player:
        await player.say(f"think {player.turn.keywords[0].word}")
        assert player.turn.actions
        assert all(it.text in player.told for it in (*player.turn.blocks, *player.turn.actions))
        assert any(step.calls for step in player.app.screen.standing.record.steps)
