"""Blind samples to label, and what the labels say. Who wrote each line is kept apart, in a key file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

from pydantic import BaseModel

from tellwright.content.errors import TellwrightError
from tellwright.evals.suites.cases import Row, digest, read_rows
from tellwright.evals.suites.figures import Figures, Groups, grouped, kappa, rate, resampled
from tellwright.evals.suites.judge import Judge
from tellwright.evals.suites.lines import Line, Told
from tellwright.evals.suites.running import read_results


class _Sampled(BaseModel):
    id: str
    facts: str
    line: str
    invents: bool | None = None
    contradicts: bool | None = None
    makes_sense: bool | None = None


class _Origin(BaseModel):
    id: str
    by: str  # The model and the arm.
    shown: bool  # Whether the gate passed it.


class _Pair(BaseModel):
    id: str
    facts: str
    a: str
    b: str
    better: Literal["a", "b", "tie"] | None = None


class _Sides(BaseModel):
    id: str
    first: Literal["a", "b"]  # Which is from the first file.
    match: str


Labelled = TypeVar("Labelled", _Sampled, _Pair)


def key_file(path: Path) -> Path:
    return path.with_suffix(".key.jsonl")


def export_sample(results: Sequence[Path], out: Path, count: int, seed: int, shown_only: bool) -> int:
    """The models' drafts, whether or not the gate passed them."""
    found = {
        digest(by, line.facts, draft.text): (by, line, draft)
        for path in results
        for _, by, line in _lines(path)
        for draft in line.drafts
        if not (shown_only and draft.faults)
    }
    chosen = Random(seed).sample(sorted(found.items(), key=lambda it: it[0]), min(count, len(found)))
    return _write(
        out,
        [_Sampled(id=name, facts=line.facts, line=draft.text) for name, (_, line, draft) in chosen],
        [_Origin(id=name, by=by, shown=not draft.faults) for name, (by, _, draft) in chosen],
    )


def export_pairs(first: Path, second: Path, out: Path, count: int, seed: int) -> int:
    """What each file's first arm showed for the same cases. Each file is on the left in half of them."""
    ours, theirs = (
        next(iter(grouped(_lines(it), lambda row: row[1]).values()), []) for it in (first, second)
    )
    rivals = {place: (by, line) for place, by, line in theirs}
    shared = sorted((row for row in ours if row[0] in rivals), key=lambda row: row[0])
    chance, pairs, sides = Random(seed), [], []
    chosen = chance.sample(shared, min(count, len(shared)))
    for (place, by, line), turn in zip(chosen, chance.sample(range(len(chosen)), len(chosen)), strict=True):
        (other, rival), name = rivals[place], digest(place)
        a, b = (rival.text, line.text) if turn % 2 else (line.text, rival.text)
        pairs.append(_Pair(id=name, facts=line.facts, a=a, b=b))
        sides.append(_Sides(id=name, first="b" if turn % 2 else "a", match=f"{by} against {other}"))
    return _write(out, pairs, sides)


def score_sample(path: Path, judge: Judge | None) -> Groups:
    rows = _joined(path, read_rows(path, _Sampled), _Origin)

    def rates(lines: Sequence[_Sampled]) -> Figures:
        return {
            name: rate(getattr(it, name) for it in lines)
            for name in ("invents", "contradicts", "makes_sense")
        }

    groups: Groups = {"shown": rates([line for line, origin in rows if origin.shown])}
    for by, found in sorted(grouped(rows, lambda row: row[1].by).items()):
        groups[f"{by}:shown"] = rates([line for line, origin in found if origin.shown])
        groups[f"{by}:ungated"] = rates([line for line, _ in found])
    groups["gate"] = _agreement(
        [(bool(it.invents or it.contradicts), not origin.shown) for it, origin in rows]
    )
    groups["judge"] = _agreement(
        [(bool(it.contradicts), judge(it.facts, it.line)) for it, _ in rows if judge]
    )
    return groups


def score_pairs(path: Path) -> Groups:
    rows = _joined(path, read_rows(path, _Pair), _Sides)
    return {
        match: {
            "preferred": rate(pair.better == sides.first for pair, sides in found),
            "tied": rate(pair.better == "tie" for pair, _ in found),
            "left_chosen": rate(pair.better == "a" for pair, _ in found if pair.better != "tie"),
        }
        for match, found in grouped(rows, lambda row: row[1].match).items()
    }


def _agreement(pairs: Sequence[tuple[bool, bool]]) -> Figures:
    """Each pair is whether a line is labelled bad, and whether it was flagged."""
    return {
        "agreement": rate(bad == flagged for bad, flagged in pairs),
        "kappa": resampled(kappa, pairs),
        "bad_flagged": rate(flagged for bad, flagged in pairs if bad),
        "sound_flagged": rate(flagged for bad, flagged in pairs if not bad),
    }


def _lines(path: Path) -> list[tuple[str, str, Line]]:
    """Each line, after its place among the cases and its writer."""
    heading, results = read_results(path, Told)
    model = heading.model.rpartition("/")[2] or heading.model
    return [
        (f"{told.case} {at}", told.arm if told.arm == "templates" else f"{model} {told.arm}", line)
        for told in results.values()
        for at, line in enumerate(told.lines)
    ]


def _write(out: Path, blind: Sequence[BaseModel], key: Sequence[BaseModel]) -> int:
    if not blind:
        raise TellwrightError("Those results have no lines to label.")
    for path in (out, key_file(out)):
        if path.exists():
            raise TellwrightError(f"{path} exists, and may hold labels. Name a new file.")
    try:
        for path, rows in ((key_file(out), key), (out, blind)):
            path.write_text("".join(f"{row.model_dump_json()}\n" for row in rows), "utf-8")
    except OSError as error:
        raise TellwrightError(f"Cannot write {out}: {error.strerror}") from None
    return len(blind)


def _joined(path: Path, labelled: Iterable[Labelled], shape: type[Row]) -> list[tuple[Labelled, Row]]:
    """Every row must be labelled, once: leaving out the hard ones would flatter the result."""
    key, rows = {vars(row)["id"]: row for row in read_rows(key_file(path), shape)}, []
    for row in labelled:
        if row.id not in key:
            raise TellwrightError(f"{path}: {row.id} comes twice, or is not in {key_file(path).name}.")
        if blank := [name for name, value in row if value is None]:
            raise TellwrightError(f"{path}: {row.id} has no label for {', '.join(blank)}.")
        rows.append((row, key.pop(row.id)))
    if key:
        raise TellwrightError(f"{path} lacks {len(key)} of its lines, such as {next(iter(key))}.")
    return rows
