"""A game cut into the pieces that retrieval works on."""

from collections import defaultdict
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tellwright.content.schema import Act, Entity
from tellwright.content.story import Story, slug
from tellwright.content.table import Table

ChunkType = Literal[
    "game", "act", "scene", "character", "location", "player_persona", "thing", "item", "topic"
]

_NARRATIVE_CHARACTERS = 200
_QUESTIONS = {
    "character": "Who is {}? ",
    **dict.fromkeys(("scene", "location"), "Where is {}? "),
    **dict.fromkeys(("thing", "item"), "What is the {}? "),
}


class Chunk(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    type: ChunkType
    title: str
    content: str
    prompt: str | None
    metadata: dict[str, Any]
    indexed: str = Field(exclude=True)  # What is embedded.


class Catalogue:
    """Every chunk of a story, by ID and by the table that it was made from."""

    def __init__(self, story: Story) -> None:
        self.by_id: dict[str, Chunk] = {}
        self._by_table: dict[int, Chunk] = {}
        self._game = slug(story.game.title)
        game, persona = story.game, story.game.player_persona
        attributes, inventory = [*story.attributes], [item.name for item in story.persona.inventory]
        self._entity(
            game, "game", (), has_player_persona=persona is not None, act_count=len(game.acts),
            attributes=attributes, starting_inventory=inventory,
        )  # fmt: skip
        if persona:
            about = {"attributes": attributes, "inventory": inventory}
            self._add(
                persona, "player_persona", (), "Player Character", persona.summary, persona.prompt, about
            )
        for index, act in enumerate(game.acts):
            self._act(act, index)
        for thing in story.chapters[game.acts[0].title].things.values():
            if id(thing) not in self._by_table:  # It is only named in an inventory.
                self._add(thing, "item", (thing.title,), thing.title, thing.summary or thing.title, None, {})

    def of(self, table: Table) -> Chunk:
        return self._by_table[id(table)]

    def _act(self, act: Act, index: int) -> None:
        self._entity(
            act, "act", (act.title,), act_index=index, scene_count=len(act.scenes),
            location_count=len(act.locations), character_count=len(act.characters),
        )  # fmt: skip
        here = slug(act.title)
        scenes: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
        for scene in act.scenes:
            scenes["location", scene.location].append(scene.title)
            for title in dict.fromkeys(scene.characters_present):
                scenes["character", title].append(scene.title)
            self._entity(
                scene, "scene", (act.title, scene.title), act=here, location=scene.location,
                characters=[*scene.characters_present],
                has_skill_checks=any(option.skill_check for option in scene.options),
                option_count=len(scene.options), default_transition=scene.transitions.default,
            )  # fmt: skip
        for who in act.characters:
            appears = scenes["character", who.title]
            self._entity(
                who, "character", (act.title, who.title), act=here, role=who.role, appears_in_scenes=appears
            )
            for topic in who.topics:  # The answer stays out: it may be a secret.
                subject = ", ".join((topic.title, *topic.keywords))
                about = {"act": here, "character": who.title}
                self._add(
                    topic, "topic", (act.title, who.title, topic.title), topic.title, subject, None, about
                )
        for place in act.locations:
            featured = scenes["location", place.title]
            self._entity(place, "location", (act.title, place.title), act=here, featured_in_scenes=featured)
        for thing in act.things:
            self._entity(thing, "thing", (act.title, thing.title), act=here)

    def _entity(self, entity: Entity, kind: ChunkType, path: tuple[str, ...], **about: Any) -> None:
        self._add(entity, kind, path, entity.title, entity.summary, entity.prompt, about)

    def _add(
        self,
        table: Table,
        kind: ChunkType,
        path: tuple[str, ...],
        title: str,
        content: str,
        prompt: str | None,
        about: dict[str, Any],
    ) -> None:
        name = first = ":".join((kind.replace("_", "-"), self._game, *map(slug, path)))
        number = 1
        while name in self.by_id:  # Topics may share a title, and items a slug.
            number += 1
            name = f"{first}:{number}"
        metadata = {"game": self._game, "type": kind, "title": title, "prompt": prompt, **about}
        self.by_id[name] = self._by_table[id(table)] = Chunk(
            id=name, type=kind, title=title, content=content, prompt=prompt, metadata=metadata,
            indexed=_indexed(table, kind, title, content),
        )  # fmt: skip


def _indexed(table: Table, kind: ChunkType, title: str, content: str) -> str:
    """A summary seldom names its subject, so it is embedded as the answer to a question that does."""
    question = _QUESTIONS.get(kind, "").format(", or ".join((title, *getattr(table, "aliases", ()))))
    return f"{question}{content} {getattr(table, 'narrative', '')[:_NARRATIVE_CHARACTERS]}".rstrip()
