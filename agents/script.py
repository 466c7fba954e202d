"""The recipe node: lays out a turn's text, as fixed blocks and slots for the narrator."""

from tellwright.agents.context import Context
from tellwright.agents.framing import Framer
from tellwright.agents.recipes import Ingredients, Recipe, action_recipe, entry_recipe
from tellwright.agents.slots import Slot
from tellwright.agents.state import Scripted, TurnState
from tellwright.agents.weaving import weave
from tellwright.rules.blocks import Block, authored, templated
from tellwright.rules.checks import Check, needed_roll
from tellwright.rules.view import View

Script = list[Block | Slot]


def recipe(state: TurnState, context: Context) -> Scripted:
    given = Ingredients(
        plan=state.plan,
        check=state.check,
        result=state.result,
        before=View(context.story, state.before or state.world),
        after=context.view(state),
        memory=state.memory,
        settings=context.settings,
        catalogue=context.retriever.catalogue,
        retrieved=[context.retriever.chunk(hit) for hit in state.retrieved],
        chance=context.wording(state, "frames"),
    )
    framer = Framer(given, state.recognition)
    recipes: list[Recipe] = []
    script: Script = [*state.result.told]
    if state.plan.kind not in ("begin", "look", "go"):
        recipes.append(action_recipe(given))
        script = _action(given, recipes[-1], framer)
    if state.result.arrived or state.plan.kind == "look":
        recipes.append(entry_recipe(given))
        script += _entry(given, recipes[-1], framer)
    return {"recipes": tuple(recipes), "script": tuple(script)}


def _action(given: Ingredients, made: Recipe, framer: Framer) -> Script:
    plan, told, view = given.plan, given.result.told, given.before
    verdict = [templated("check", _report(given.check))] if given.check else []
    state = [templated("view", made.current_state)] if made.current_state else []
    manner = _offer(framer.manner(made), view)
    if plan.kind == "talk":
        return [*manner, *told]
    if plan.kind == "option" and not given.check and (told or given.result.arrived):
        return [*manner, *told]  # The author has said it all. More would only tread on their last line.
    line = framer.action(made)
    if not view.scene.narrate or (given.settings.verbosity == "brief" and not given.check):
        return [templated("narration", made.action_sentence), *manner, *verdict, *told, *state]
    if given.settings.narration == "woven":
        retold = [block for block in told[:1] if block.source == "template" and not given.check]
        line, told = weave(given, made, (*line.fallback, *retold)), told[len(retold) :]
    return [line, *manner, *verdict, *told, *state]


def _entry(given: Ingredients, made: Recipe, framer: Framer) -> Script:
    view, line = given.after, framer.entry(made)
    narrative = authored("narrative", made.scene_description)
    body: Script = [narrative]
    if line.bounds.cue:
        body += _offer(line, view)
    elif given.settings.narration == "woven" and view.scene.narrate:
        body = [weave(given, made, (narrative,))]
    elif not view.scene.outcomes and (given.settings.verbosity == "full" or given.result.arrived):
        body += _offer(line, view)  # In a place to explore, the voices do the noticing.
    ways = [templated("view", made.current_view), templated("exits", made.exits)]
    return [
        authored("scene", view.scene.title),
        *body,
        *given.result.news,
        *(way for way in ways if way.text),
    ]


def _offer(line: Slot | None, view: View) -> Script:
    return [line] if line and view.scene.narrate else []


def _report(check: Check) -> str:
    result = "success" if check.success else "failure"
    if check.roll is not None:
        needed = needed_roll(check.value, check.difficulty)
        return f"{check.stat}: rolled {check.roll}, needing {needed}: {result}."
    if check.doomed:
        return f"{check.stat}: that could never have worked: failure."
    return f"{check.stat} {check.value} against {check.difficulty}: {result}."
