"""The command that runs the eval suites."""

import json
import math
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tellwright.content.errors import TellwrightError
from tellwright.options import FILE, json_option, model_option, notify, say

if TYPE_CHECKING:
    from tellwright.evals.suites.cases import Kind
    from tellwright.evals.suites.figures import Groups
    from tellwright.evals.suites.judge import Judge
    from tellwright.evals.suites.running import Session

ARMS = ("framed", "woven", "restricted", "baseline", "templates")

Options = dict[str, Any]


def _limit(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    if not name or not math.isfinite(float(value)):
        raise ValueError("write a figure's name and a number, as in style=0.9")
    return name, float(value)


def _together(*options: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda command: reduce(lambda it, option: option(it), reversed(options), command)


_reported = _together(
    json_option,
    click.option("--report", type=FILE, help="Also write the figures as an HTML page."),
    click.option("--min", "least", type=_limit, multiple=True, metavar="NAME=X", help="Exit 1 below this."),
    click.option("--max", "most", type=_limit, multiple=True, metavar="NAME=X", help="Exit 1 above this."),
)
_cased = _together(
    click.option("--split", type=click.Choice(["dev", "test"]), help="Of the bundled cases; dev by default."),
    click.option("--cases", type=FILE, help="Your own cases, one JSON object a line."),
    click.option("--limit", type=click.IntRange(1), help="Take an even slice of this many."),
)
_modelled = _together(
    model_option,
    click.option("--out", type=FILE, help="Keep the results here, and resume if it exists."),
    click.option("--jobs", type=click.IntRange(1, 64), default=1, help="Cases at once, against a server."),
)
_seeded = click.option("--seed", type=int, default=0)
_judged = click.option("--judge/--no-judge", default=True, help="Look for contradictions with the NLI model.")
_exported = _together(
    click.option("--out", type=FILE, required=True, help="The file to label. Its key goes beside it."),
    click.option("--count", type=click.IntRange(1), default=100, show_default=True),
    _seeded,
)


@click.group("eval")
def evaluate() -> None:
    """Measure a model, or the engine, on labelled cases."""


@evaluate.command()
@click.option("--arm", "arms", type=click.Choice([*ARMS, "all"]), multiple=True, help="May be repeated.")
@_together(_cased, _modelled, _seeded, _judged, _reported)
def narration(arms: tuple[str, ...], **options: Any) -> None:
    """Compliance, hallucination, style and variety, before and after the gate."""
    from tellwright.evals.suites import narration as suite
    from tellwright.evals.suites.arms import DEFAULT

    if {*arms} == {"templates"}:
        options["model"] = "none"
    cases, session = _cases(suite.NarrationCase, "narration", options), _session(options)
    chosen = ARMS if "all" in arms else arms or ("templates" if session.name == "none" else DEFAULT,)
    judge, notes = _judge(options)
    _finish(suite.evaluate(cases, session, chosen, judge), options, session.name, notes)


@evaluate.command()
@_together(_cased, _modelled, _reported)
def critic(**options: Any) -> None:
    """Whether the critic tells plausible actions from the rest."""
    from tellwright.evals.suites import critic as suite

    cases, session = _cases(suite.CriticCase, "critic", options), _session(options)
    _finish(suite.evaluate(cases, session), options, session.name)


@evaluate.command()
@_together(_cased, _modelled, _seeded, _reported)
def voices(**options: Any) -> None:
    """Whether a line can be matched to its skill among five."""
    from tellwright.evals.suites import voices as suite

    cases, session = _cases(suite.VoiceCase, "voices", options), _session(options)
    _finish(suite.evaluate(cases, session), options, session.name)


@evaluate.command()
@_together(_cased, _reported)
def retrieval(**options: Any) -> None:
    """Whether a paraphrased question finds its chunk."""
    from tellwright.evals.suites import retrieval as suite

    _finish(suite.evaluate(_cases(suite.RetrievalCase, "retrieval", options)), options)


@evaluate.command()
@_together(_cased, _reported)
def recognition(**options: Any) -> None:
    """Whether a subject is known again in other words."""
    from tellwright.evals.suites import recognition as suite

    _finish(suite.evaluate(_cases(suite.RecognitionCase, "topics", options)), options)


@evaluate.command()
@click.argument("files", type=FILE, nargs=-1)
@_together(_judged, _reported)
def runs(files: tuple[Path, ...], **options: Any) -> None:
    """Score the lines in run files, by default the latest."""
    from tellwright.evals.suites import runs as suite
    from tellwright.runs import latest_run

    paths = files or [latest_run()]
    judge, notes = _judge(options)
    _finish(suite.evaluate(paths, judge), options, None, notes)


@evaluate.command()
@click.argument("results", type=FILE, nargs=-1, required=True)
@click.option("--shown", is_flag=True, help="Only lines that the gate passed.")
@_exported
def sample(results: tuple[Path, ...], shown: bool, out: Path, count: int, seed: int) -> None:
    """Export a blind sample of the lines in RESULTS, to label."""
    from tellwright.evals.suites.labels import export_sample

    written = export_sample(results, out, count, seed, shown)
    say(f"Wrote {written} lines. Label each true or false, then run: tellwright eval labels {out}")


@evaluate.command()
@click.argument("file", type=FILE)
@_together(_judged, _reported)
def labels(file: Path, **options: Any) -> None:
    """Score a labelled sample, and the gate and the judge against it."""
    from tellwright.evals.suites.labels import score_sample

    judge, notes = _judge(options)
    _finish(score_sample(file, judge), options, None, notes)


@evaluate.command()
@click.argument("first", type=FILE)
@click.argument("second", type=FILE)
@_exported
def pairs(first: Path, second: Path, out: Path, count: int, seed: int) -> None:
    """Export blind pairs of lines from two files of results, to label."""
    from tellwright.evals.suites.labels import export_pairs

    written = export_pairs(first, second, out, count, seed)
    say(f'Wrote {written} pairs. Label each "a", "b" or "tie", then run: tellwright eval preference {out}')


@evaluate.command()
@click.argument("file", type=FILE)
@_reported
def preference(file: Path, **options: Any) -> None:
    """Score labelled pairs: how often the first file's line was preferred."""
    from tellwright.evals.suites.labels import score_pairs

    _finish(score_pairs(file), options)


def _suite() -> str:
    return click.get_current_context().command.name or ""


def _cases(shape: type["Kind"], bundled: str, options: Options) -> list["Kind"]:
    from tellwright.evals.suites.cases import DATA, read_rows, sliced

    if options["cases"] and options["split"]:
        raise click.UsageError("Give --cases or --split, not both.")
    path = options["cases"] or DATA / f"{bundled}-{options['split'] or 'dev'}.jsonl"
    return sliced(read_rows(path, shape), options["limit"])


def _session(options: Options) -> "Session":
    from tellwright.evals.suites.running import Session
    from tellwright.inference.files import DEFAULT_MODEL
    from tellwright.inference.server import is_url

    model = options["model"] or DEFAULT_MODEL
    if options["jobs"] > 1 and not is_url(model):
        raise click.UsageError(
            "--jobs needs a server's URL. A model in this process takes one case at a time."
        )
    return Session(_suite(), model, notify, options["out"], options["jobs"], options.get("seed", 0))


def _judge(options: Options) -> tuple["Judge | None", list[str]]:
    from tellwright.evals.suites.judge import load_judge

    try:
        return (load_judge(notify), []) if options["judge"] else (None, ["Contradiction was not judged."])
    except TellwrightError as error:
        return None, [f"Contradiction was not judged: {error}"]


def _finish(groups: "Groups", options: Options, model: str | None = None, notes: Sequence[str] = ()) -> None:
    from tellwright.evals.suites.report import Report

    report = Report(_suite(), model, groups, notes)
    if options["as_json"]:
        click.echo(json.dumps(report.as_json()))
    else:
        say(report.as_text())
    if page := options["report"]:
        try:
            page.write_text(report.as_page(), "utf-8")
        except OSError as error:
            raise TellwrightError(f"Cannot write {page}: {error.strerror}") from None
    if misses := [*report.misses(options["least"], options["most"])]:
        notify("\n".join(misses))
        sys.exit(1)
