"""Prints agents/data/stock.toml: the phrases that recur in the lessons which set the narrator's style."""

import json
from collections import Counter, defaultdict

from tellwright.agents.stock import BLANK, unarticled
from tellwright.evals.lessons import BUNDLED, STAGES

LAST_STAGES, OFTEN = 2, 5

counts: dict[str, Counter[str]] = defaultdict(Counter)
for path in (path for stage in STAGES[-LAST_STAGES:] for path in (BUNDLED / stage).glob("narration.jsonl")):
    for lesson in map(json.loads, path.read_text().splitlines()):
        own, detail = lesson["line"].rpartition("|")[2], unarticled(lesson.get("detail", ""))
        counts[lesson["job"]][own.replace(detail, BLANK) if detail else own] += 1

print("# Made by scripts/make_stock.py. The engine reads ahead by these, and never prints one.")
for job, phrases in sorted(counts.items()):
    rows = (f"    {json.dumps(phrase)},\n" for phrase, count in phrases.most_common() if count >= OFTEN)
    print(f"\n{job} = [\n{''.join(rows)}]")
