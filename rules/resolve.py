"""Carries out a plan: its effects, then its move, then whatever follows from arriving."""

from tellwright.content import vocabulary as v
from tellwright.content.schema import Rule
from tellwright.content.story import Story
from tellwright.content.walk import tables
from tellwright.rules.blocks import Block, authored, templated
from tellwright.rules.checks import Check
from tellwright.rules.effects import Move, Pick, change
from tellwright.rules.intents import Branch, Plan
from tellwright.rules.view import View
from tellwright.rules.world import Value, World, added, counted


class Result(Value):
    told: tuple[Block, ...] = ()  # Everything up to the scene that the player ends the turn in.
    arrived: bool = False  # Whether that scene is new, and has yet to be described.
    news: tuple[Block, ...] = ()  # What arriving there changed.
    entered: tuple[str, ...] = ()  # The places entered.


def resolve(
    story: Story,
    world: World,
    plan: Plan,
    branch: Branch,
    check: Check | None,
    seed: int,
    pick: Pick | None = None,
) -> tuple[World, Result]:
    if check and check.roll is not None:
        world = world.but(rolls=world.rolls + 1)
    if branch.spends:
        world = world.but(used=added(world.used, branch.spends))
    if plan.topic in story.topics and not plan.deflected:
        world = world.but(asked=counted(world.asked, plan.topic or ""))
    journey = _Journey(story, world, seed, pick, list(branch.blocks))
    move = journey.apply(branch.effects)
    if plan.kind == "verb":  # Its own sentence has said it all.
        journey.news.clear()
    if plan.kind == "begin":
        journey.told += [authored("title", story.game.title), authored("narrative", story.game.summary)]
        move = journey.begin_act(world.act, world.scene)
    elif move == v.Go(go=world.scene):
        move = None
        if plan.kind == "go" and not journey.told:
            journey.told.append(templated("outcome", "You end up where you began."))
    while not journey.world.ended and (move := move or _forced(View(story, journey.world))):
        move = journey.follow(move)
    if not journey.arrived:
        journey.leave()
    entered = tuple(dict.fromkeys(journey.entered))
    return journey.world, Result(
        told=tuple(journey.told), arrived=journey.arrived, news=tuple(journey.news), entered=entered
    )


class _Journey:
    def __init__(self, story: Story, world: World, seed: int, pick: Pick | None, told: list[Block]) -> None:
        self.story, self.world, self.seed, self.pick, self.told = story, world, seed, pick, told
        self.news: list[Block] = []
        self.entered: list[str] = []
        self.arrived = False

    def apply(self, effects: v.Effects) -> Move | None:
        for effect in effects:
            self.world, news = change(self.story, self.world, effect, self.seed, self.pick)
            if news:
                self.news.append(templated("change", news))
        moves = [effect for effect in effects if isinstance(effect, Move)]
        return min(moves, key=lambda move: not isinstance(move, v.End), default=None)

    def leave(self) -> None:
        """Tell what is still untold of the scene."""
        if self.arrived:
            view = View(self.story, self.world)
            self.told += [authored("scene", view.scene.title), authored("narrative", view.narrative)]
        self.told += self.news
        self.news, self.arrived = [], False

    def follow(self, move: Move) -> Move | None:
        self.leave()
        match move:
            case v.Go(go=scene) if scene in self.story.chapters[self.world.act].scenes:
                return self.enter(self.world.act, scene)
            case v.Go(go=scene):
                self.told.append(templated("ending", f'The story stops here: "{scene}" is still unwritten.'))
            case v.NextAct() if act := self.story.act_after(self.world.act):
                return self.begin_act(act.title)
            case v.NextAct():
                self.told.append(templated("ending", "The End"))
            case v.End(ending=title):
                self.told.append(authored("narrative", self.story.endings[title].text))
                self.told.append(templated("ending", f"The End: {title}"))
                self.world = self.world.but(ending=title)
        self.world = self.world.but(ended=True)
        return None

    def begin_act(self, title: str, scene: str | None = None) -> Move | None:
        if len(self.story.chapters) > 1:
            self.told.append(authored("act", title))
        return self.enter(title, scene or self.story.chapters[title].act.scenes[0].title)

    def enter(self, act: str, title: str) -> Move | None:
        world, scene = self.world, self.story.chapters[act].scenes[title]
        if not world.scenes or scene.place != View(self.story, world).scene.place:
            world = world.but(places=counted(world.places, scene.place))
            self.entered.append(scene.place)
        scenes = {**world.scenes, act: counted(world.scenes.get(act, {}), title)}
        self.world = world.but(act=act, scene=title, scenes=scenes)
        self.arrived = True
        return self.apply(scene.effects)


def _forced(view: View) -> Move | None:
    """A scene with no way on ends its act."""
    scene = view.scene
    if scene.exits or scene.outcomes or scene.region or any(view.holds(o.requires) for o in view.options):
        return None
    cast = [view.chapter.characters[title] for title in scene.characters_present]
    at_hand = [table for entity in (*view.within(view.lying), *cast) for table in tables(entity)]
    if any(isinstance(table, Move) for table in at_hand):
        return None
    waiting = any(not view.spent(option, view.key(option.text)) for option in scene.options)
    if waiting and (view.lying or any(isinstance(table, Rule) for table in at_hand)):
        return None  # Something here may yet unlock an option.
    return v.NextAct(next_act=True)
