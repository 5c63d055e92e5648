import os

import pytest

import bbcore
from bbcore.base.errors import UsageError
from bbcore.models.config import load_config, load_dotenv
from bbcore.runner.spec import read_spec

YAML = "# Büro\nmodels:\n  lab:\n    model: openai/qwen\n    price: {input: 1e-1, output: 2}\n  mini: gpt-4o-mini\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_read_the_same_however_they_were_saved(home, encoding, newline):
    (home / "bbtui.yaml").write_text(YAML + "parser:\n", encoding, newline=newline)
    (home / ".env").write_text('A_KEY=one\n\n# note\nexport B_KEY = "two 2" \n', encoding, newline=newline)
    config = load_config()
    load_dotenv()
    assert (config.models["lab"].price.input, config.models["mini"].model, config.parser) == (0.1, "gpt-4o-mini", None)
    assert (os.environ["A_KEY"], os.environ["B_KEY"]) == ("one", "two 2")


def test_the_environment_wins_over_the_file_and_a_fixed_file_is_seen(home):
    os.environ["SET_KEY"] = "mine"
    for value in ("old", "new"):
        (home / ".env").write_text(f"SET_KEY=file\nFILE_KEY={value}\n")
        load_dotenv()
    assert (os.environ["SET_KEY"], os.environ["FILE_KEY"]) == ("mine", "new")


def test_a_variable_in_a_value_is_taken_from_the_environment_before_the_file(home):
    os.environ["SET_KEY"] = "mine"
    (home / ".env").write_text("SET_KEY=file\nFILE_KEY=own\nJOINED_KEY=${SET_KEY}-${FILE_KEY}-${ABSENT_KEY:-none}\n")
    load_dotenv()
    assert os.environ["JOINED_KEY"] == "mine-own-none"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("models: [a\nparser: b", "line 2"),
        ("models:\n\tlab: x", "line 2.*spaces, not tabs"),
        ("parser: a\nparser: b", "line 2: 'parser' is given twice"),
        ("- a", "key: value"),
        ("modles: {}", "modles: unknown key. Did you mean 'models'"),
        ("models: {a: {model: b, api_key: sk-secret}}", "models.a: put the key in .env"),
        ("models: {a: {model: b, api_key_env: sk-secret}}", "name of the variable"),
        ("models: {a: {model: b, api_base: 'http://me:sk-secret@localhost'}}", "password"),
        ("models: {a: {model: b, api_base: 'http://sk-secret@localhost'}}", "password or key"),
        ("models: {a: {model: b, api_base: 'http://localhost/?key=sk-secret'}}", "password or key"),
        ("concurrency: 0", "concurrency: Input should be greater than 0"),
    ],
)
def test_a_mistake_is_named_and_no_key_is_quoted(home, text, message):
    (home / "bbtui.yaml").write_text(text)
    with pytest.raises(UsageError, match=f"bbtui.yaml.*{message}") as raised:
        load_config()
    assert "sk-secret" not in str(raised.value)


def test_a_broken_env_line_is_named_and_not_quoted(home):
    (home / ".env").write_text("A=1\nOPENAI_API_KEY: sk-secret\n")
    with pytest.raises(UsageError, match=r"\.env, line 2: write each setting as NAME=value\.$"):
        load_dotenv()


def test_a_spec_takes_one_name_for_a_list_and_folders_count_from_it(tmp_path):
    (tmp_path / "spec.yaml").write_text("name: 2026-01-05\nmodels: lab\ntask_folders: mine\n")
    spec = read_spec(tmp_path / "spec.yaml")
    assert (spec.name, spec.models, spec.task_folders) == ("2026-01-05", ["lab"], [tmp_path / "mine"])


def test_a_dotenv_or_a_run_past_its_limit_is_refused_by_name(home):
    spec = bbcore.RunSpec(models=["baseline/silent"], tasks=["band_power"], limit=1, repeats=10**9)
    with pytest.raises(UsageError, match="the limit is 2,000,000"):
        bbcore.start_run(spec)
    (home / ".env").write_text("A=1\n" * 300_000)
    with pytest.raises(UsageError, match="more than 10,000 lines"):
        load_dotenv()
