"""Reads a command of the form VERB [NOUN [PREPOSITION NOUN]]."""

from collections.abc import Iterator

from tellwright.content.packaged import data
from tellwright.content.schema import Character, Thing
from tellwright.rules import verbs
from tellwright.rules.intents import Intent, Plan, Reply, Talk, question, refusal
from tellwright.rules.memory import Memory
from tellwright.rules.nouns import Noun, Scenery, called, entities, find, matching, respell
from tellwright.rules.panels import verbs_of
from tellwright.rules.view import View
from tellwright.rules.words import Words, capital, listing, plain, telling, words

_NOT_HERE = "That isn't here."


class Phrases:
    def __init__(self, view: View, memory: Memory) -> None:
        self.view, self.memory = view, memory
        self.parser = data("rules", "parser")
        attributes = reversed(view.story.attributes.values())
        self.contests = {plain(verb): attribute.name for attribute in attributes for verb in attribute.verbs}
        self.built_in = {
            other: verb for verb, others in self.parser["verbs"].items() for other in (verb, *others)
        }
        self.synonyms = {plain(word): plain(meaning) for word, meaning in view.story.game.synonyms.items()}
        own = (
            verb for t in view.things for group in (t.verbs, *(a.verbs for a in t.actions)) for verb in group
        )
        self.verbs = {*self.contests, *self.built_in, *self.synonyms, *map(plain, own)}

    def read(self, typed: Words) -> Intent:
        if len(ways := self._exits(typed, whole=True)) == 1:
            return ways[0]
        typed = respell(typed[:1], {verb.split()[0] for verb in self.verbs if verb}) + typed[1:]
        answers = [self._verb(verb, rest) for verb, rest in self._splits(typed)]
        if answers:
            return next(
                (a for a in answers if not (isinstance(a, Reply) and a.status == "refused")), answers[0]
            )
        if " ".join(typed) in (*self.parser["directions"], *self.parser["directions"].values()):
            return self._go(typed)
        own = (verb for thing in self.view.things for verb in verbs_of(self.view, thing))
        against = (verb for attribute in self.view.story.attributes.values() for verb in attribute.verbs)
        working = dict.fromkeys((*self.parser["verbs"], *own, *against))
        choose = " Or choose an option by its number." if self.view.options else ""
        ideas = " Or think about a keyword, or try to do something to it." if self.view.scene.outcomes else ""
        return refusal(f"You can't do that. Verbs that work: {', '.join(working)}.{choose}{ideas}")

    def _splits(self, typed: Words) -> Iterator[tuple[str, Words]]:
        """Each way to part a verb from the rest, longest first. Its last word may trail: "pick it up"."""
        splits = [(typed[:length], typed[length:]) for length in range(min(len(typed), 4), 0, -1)]
        if len(typed) > 2:
            splits.insert(-1, ((typed[0], typed[-1]), typed[1:-1]))
        yield from ((" ".join(verb), rest) for verb, rest in splits if " ".join(verb) in self.verbs)

    def _verb(self, typed: str, rest: Words) -> Intent:
        """In order: a thing's own verb, an attribute's verb on a character, a built-in verb."""
        verb = self.synonyms.get(typed, typed)
        built_in = self.built_in.get(verb, "")
        senses = list(dict.fromkeys(filter(None, (typed, verb, built_in))))
        if not rest:
            return self._bare(typed, built_in, senses)
        first, second = self._parts(rest)
        if first in (("all",), ("everything",)) and built_in not in ("ask", "say"):
            return self._bare(typed, built_in, senses)  # A turn has one action, so the player is asked which.
        target = self._one(first, f"{typed} {{}} {' '.join(second)}")
        other = (
            self._one(second[1:], f"{typed} {' '.join(first)} {' '.join(second[:1])} {{}}")
            if second
            else None
        )
        for thing in (target, other) if not isinstance(target, Reply) else ():
            for sense in senses:
                if isinstance(thing, Thing) and (answer := verbs.own_action(self.view, thing, sense)):
                    return answer
        against = next((sense for sense in senses[:2] if sense in self.contests), None)
        if against and isinstance(target, Character):
            return self._contest(target, against, second[1:], other)
        if built_in == "go":
            return self._go(rest)
        if built_in in ("ask", "say"):
            return self._talk(built_in, rest)
        if isinstance(target, Reply):
            return target
        for thing in (target, other):
            if (
                isinstance(thing, Thing)
                and verb in map(plain, thing.verbs)
                and not self._suits(built_in, thing)
            ):
                return verbs.idle_use(self.view, thing)
        if built_in:
            return other if isinstance(other, Reply) else self._built_in(built_in, target, other)
        if against:
            return refusal(f"You cannot roll to {against.upper()} {called(self.view, target)}.")
        return refusal(f"You see no way to {typed} {called(self.view, target)} just now.")

    def _suits(self, built_in: str, thing: Thing) -> bool:
        return thing.opens if built_in in ("open", "close", "lock", "unlock") else bool(built_in)

    def _parts(self, rest: Words) -> tuple[Words, Words]:
        """The first noun phrase, and the second with its preposition. A name may hold one itself."""
        names = {telling(words(name)) for it in entities(self.view) for name in (it.title, *it.aliases)}
        for at in range(1, len(rest) - 1):
            inside_name = any(
                telling(rest[:end]) in names for end in range(at + 2, len(rest) + 1) if telling(rest[at:end])
            )
            if rest[at] in self.parser["prepositions"] and not inside_name:
                return rest[:at], rest[at:]
        return rest, ()

    def _one(self, phrase: Words, command: str) -> Noun | Reply:
        found = find(self.view, self.memory, phrase)
        if len(found) > 1:
            names = listing([called(self.view, noun) for noun in found], "or")
            choices = {noun.title: command.replace("{}", noun.title).strip() for noun in found}
            return question(f"Which do you mean, {names}?", choices)
        return found[0] if found else refusal(_NOT_HERE)

    def _bare(self, verb: str, built_in: str, senses: list[str]) -> Intent:
        view = self.view
        if built_in == "look":
            return Plan(kind="look")
        if built_in == "go":
            return (
                question("Go where?", {w.name: f"go {w.name}" for w in view.exits})
                if view.exits
                else self._go(())
            )
        fitting: list[Thing | Character] = []
        if {*senses} & {*self.contests} or built_in in ("ask", "examine"):
            fitting += view.characters
        for thing in view.things:
            listed = {*senses} & {*map(plain, verbs_of(view, thing))}
            act = verbs.ON_THINGS.get(built_in)
            if listed or built_in == "examine" or (act and isinstance(act(view, thing, None), Plan)):
                fitting.append(thing)
        asks = f"{capital(verb)} {'whom' if built_in == 'ask' else 'what'}?"
        return question(asks, {it.title: f"{verb} {it.title}" for it in fitting}, stem=verb)

    def _built_in(self, verb: str, target: Noun, other: Noun | None) -> Intent:
        view, name = self.view, called(self.view, target)
        if verb in ("look", "examine"):
            return verbs.examine(view, target)
        if isinstance(target, Character):
            return refusal(f"You can't {verb} {name}, who would have views on it.")
        if isinstance(target, Scenery):
            return refusal(f"There is no need to {verb} {name}.")
        if other is not None and not isinstance(other, Thing) and verb != "take":
            return refusal(f"You can't {verb} {name} that way: {called(view, other)} won't serve.")
        tool = other if isinstance(other, Thing) else None
        if verb != "use":
            return verbs.ON_THINGS[verb](view, target, tool)
        locks = [thing for thing in ([tool] if tool else view.things) if thing.key == target.title]
        if locks:
            return (verbs.unlock if view.state(locks[0]) == "locked" else verbs.lock)(view, locks[0], target)
        if uses := verbs_of(view, target):
            return question(f"What will you do with {name}?", {use: f"{use} {target.title}" for use in uses})
        return refusal(f"You see no use for {name} here.")

    def _contest(self, character: Character, verb: str, named: Words, other: Noun | Reply | None) -> Intent:
        view, attributes = self.view, self.view.story.attributes
        if not character.attributes:
            return refusal(f"You cannot roll to {verb.upper()} {view.name(character)}.")
        stats = matching(named, ((a.name, (a.name, *a.keywords)) for a in attributes.values()))
        if len(stats) == 1:
            return verbs.contest(view, character, verb, stats[0])
        usual = self.contests[verb]
        choices = {stat: f"{verb} {character.title} with {stat}" for stat in (usual, *attributes)}
        unknown = f'"{" ".join(named)}" is not an attribute. ' if isinstance(other, Reply) else ""
        levels = ", ".join(f"{stat} {view.world.attributes[stat]}" for stat in choices)
        asks = f"{unknown}{capital(verb)} {view.name(character)} with which attribute? You have {levels}."
        return question(f"{asks} An empty line means {usual}.", choices, default=choices[usual])

    def _exits(self, phrase: Words, *, whole: bool = False) -> list[Intent]:
        view = self.view

        def spelt(name: str) -> str:
            return " ".join(self.parser["directions"].get(word, word) for word in words(name))

        said = spelt(" ".join(phrase))
        if whole:
            named = [way for way in view.exits if said in map(spelt, (way.name, *way.aliases))]
        else:
            far = {way: way.to if view.has_visited(way.to) else "" for way in view.exits}
            names = ((w, map(spelt, (w.name, *w.aliases, w.door or "", far[w]))) for w in view.exits)
            named = matching(words(said), names)
        named = [way for way in named if words(way.name) == phrase] or named  # "up" beside "upstairs"
        if len(named) > 1:
            return [question("Which way?", {way.name: f"go {way.name}" for way in named})]
        return [verbs.go(view, way) for way in named]

    def _go(self, phrase: Words) -> Intent:
        for part in (phrase, phrase[1:], phrase[:1]):  # "go up the ladder"
            if ways := self._exits(part):
                return ways[0]
        if self.view.exits:
            return refusal(
                f"You can't go that way. You can go: {', '.join(w.name for w in self.view.exits)}."
            )
        return refusal("There is no exit to walk through here. The way on is one of the choices.")

    def _talk(self, verb: str, rest: Words) -> Intent:
        """`ask [NAME] about TOPIC`, `ask [NAME] QUESTION`, `ask NAME` and `say WORDS [to NAME]`."""
        people = self.view.characters
        named: Words = ()
        if verb == "ask":
            starts = {"about", "for", "if", "whether", "when", *self.parser["question_words"].split()}
            at = next((at for at, word in enumerate(rest) if word in starts), len(rest))
            named, rest = rest[:at], rest[at + (rest[at : at + 1] in (("about",), ("for",))) :]
        elif "to" in rest:
            at = len(rest) - rest[::-1].index("to")
            if any(noun in people for noun in find(self.view, self.memory, rest[at:])):
                named, rest = rest[at:], rest[: at - 1]
        said = " ".join(rest)
        command = f"ask {{}} about {said}" if verb == "ask" else f"say {said} to {{}}"
        if named:
            listener = self._one(named, command)
        elif len(near := [c for c in people if c.title == self.memory.character] or people) == 1:
            listener = near[0]
        elif near:
            return question("To whom?", {who.title: command.replace("{}", who.title) for who in near})
        else:
            return refusal("There is nobody here to talk to.")
        if isinstance(listener, Reply):
            return listener
        name = called(self.view, listener)
        if not isinstance(listener, Character):
            return refusal(f"You get no answer from {name}.")
        if not said:
            return question(f"Ask {name} about what?", {}, stem=f"ask {listener.title} about")
        return Talk(character=listener.title, words=said)
