"""Rebuilds rules/data/lexicon.toml from WordNet 3.0 (Debian's wordnet-base).

Usage: python scripts/make_lexicon.py /usr/share/wordnet > rules/data/lexicon.toml
"""

import sys
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

# WordNet's files for animals, artifacts, body parts, food, natural objects, people, plants and substances.
CONCRETE = {5, 6, 8, 13, 17, 18, 20, 27}


def rows(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text().splitlines() if not line.startswith(" ")]


def main(folder: Path) -> None:
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sense, _, count in rows(folder / "cntlist.rev"):
        word, _, key = sense.partition("%")
        part, file = map(int, key.split(":")[:2])
        kind = "verb" if part == 2 else "other" if part > 2 else "object" if file in CONCRETE else "idea"
        uses[word][kind] += int(count)
    index = {
        part: {row[0]: row for row in rows(folder / f"index.{part}")} for part in ("noun", "verb", "adj")
    }
    synsets = {row[0]: row for row in rows(folder / "data.noun")}

    lists: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted({word for part in index.values() for word in part} | set(uses)):
        if not word.isalpha() or len(word) < 2:
            continue
        use = uses[word]
        if use:
            lists["common"].append(word)
        if word in index["verb"] and (use["verb"] or not use):
            lists["verbs"].append(word)
        if word not in index["noun"] or len(word) < 3:
            continue
        entry = index["noun"][word]
        first = synsets[entry[-int(entry[2])]]
        concrete = use["object"] > use["idea"] if use["object"] or use["idea"] else int(first[1]) in CONCRETE
        if not concrete or (word not in first and not use["object"]):  # The second is a proper name.
            continue
        if use["other"] > use["object"] or (not use and word in index["adj"]):
            continue
        also_a_verb = use["verb"] * 3 > use["object"] if use else word in index["verb"]
        lists["objects_or_verbs" if also_a_verb else "objects"].append(word)

    print("# English words by their commonest use. Made by scripts/make_lexicon.py from WordNet 3.0:\n#")
    for line in (folder / "index.noun").read_text().splitlines()[:29]:
        print(f"# {line.strip().partition(' ')[2]}".rstrip())
    for name, words in sorted(lists.items()):
        print(f"\n{name} = '''\n{textwrap.fill(' '.join(words), 200)}\n'''")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
