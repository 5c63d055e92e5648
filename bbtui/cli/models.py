"""`bbtui models list` and `test`."""

from typing import Annotated

import typer

from bbcore import RunSpec, model_choices, try_model
from bbcore.api.facades.planning import OFF, ModelChoice
from bbtui.cli.flags import ApiKeyEnv, validate_flags
from bbtui.cli.output import EXIT_LEFT_OVER, AsJson, print_json, print_table
from bbtui.formatting.text import clean

app = typer.Typer(help="See which models have a key, and test one.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """List the configured models and some well-known ones, with their keys and prices."""
    choices = model_choices()
    if as_json:
        print_json([one._asdict() | {"price": one.price and one.price.model_dump()} for one in choices])
    else:
        print_table(("model", "key", ">$ in", ">$ out"), map(_cells, choices))
        print("Prices are for a million tokens.")


def _cells(choice: ModelChoice) -> tuple[str, ...]:
    there = "there" if choice.variables else "not needed"
    key = {True: there, False: f"set {' or '.join(choice.variables)}", None: "unknown"}[choice.has_key]
    prices = (f"{choice.price.input:g}", f"{choice.price.output:g}") if choice.price else ("?", "?")
    return choice.name, key, *prices


@app.command("test")
def test_model(
    name: Annotated[str, typer.Argument(metavar="MODEL", help="A litellm id or an alias.")],
    effort: Annotated[str, typer.Option(help="The reasoning effort to ask for.")] = OFF,
    api_base: Annotated[str | None, typer.Option(help="The model's endpoint.")] = None,
    api_key_env: ApiKeyEnv = None,
    as_json: AsJson = False,
) -> None:
    """Send a model one short request. This costs a few tokens."""
    validate_flags(RunSpec, {"api_base": api_base, "api_key_env": api_key_env})
    trial = try_model(name, effort, api_base, api_key_env)
    if as_json:
        print_json({"model": name, **trial._asdict()})
    else:
        print(clean(f"{name} {f'answered in {trial.seconds:.1f} s' if trial.ok else 'failed'}. {trial.detail}"))
    if not trial.ok:
        raise typer.Exit(EXIT_LEFT_OVER)
