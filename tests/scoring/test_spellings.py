"""Seeded: however a model spells it, a right answer gets full marks and a wrong one never passes."""

import contextlib
import random

import pytest

from bbcore.paradigms.codeact.reply import read_reply
from bbcore.scoring.json_replies import Unreadable
from grading import graded, said
from helpers import check

RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
UNITS = {
    "µV": (["µV", "μV", "uV", "microvolts", r"\mu V", r"\,\mu\mathrm{V}", "&micro;V"], {"mV": 1e3, "V": 1e6}),
    "µV²": (["µV²", "uV^2", "uV**2", r"\mu\text{V}^{2}", "µV<sup>2</sup>", "microvolts squared"], {"mV²": 1e6}),
    "Hz": (["Hz", "hertz", r"\text{ Hz}"], {"kHz": 1e3, "per minute": 1 / 60}),
    "ms": (["ms", "msec", "milliseconds"], {"s": 1e3, "seconds": 1e3}),
    "min": (["min", "minutes", "mins"], {"h": 60, "s": 1 / 60}),
    "/h": (["/h", "events/hour", "per hour", "h⁻¹"], {"/min": 60}),
    "%": (["%", r"\%", "percent", "per cent"], {"ppm": 1e-4}),
}
FRAMES = (
    "The result is {}.",
    "**Result:** {}",
    "- Result = `{}`",
    "| Result | {} |",
    "Result (8–13 Hz, 30 s window): **{}**, from 4 channels",
    "Result ≈ ${}$",
    r"\(\boxed{{{}}}\)",
    "结果为{}。",
)


def spell_number(rng, value):
    """The text, and the number that it says."""
    size, sign = abs(value), rng.choice("-−–") if value < 0 else rng.choice(["", "", "+"])
    if size < 0.1 or rng.random() < 0.25:
        digits, power = f"{size:.4e}".split("e")
        power = str(int(power))
        forms = [f"e{power}", f"E{power}", f" × 10^{power}", f"×10{power.translate(RAISED)}", f" * 10**{power}"]
        forms += [rf"\,\times\,10^{{{power}}}", rf" \cdot 10^{{{power}}}", f" x 10<sup>{power}</sup>"]
        return sign + digits.replace(".", rng.choice(".,")) + rng.choice(forms), float(f"{value:.4e}")
    marks = [("", "."), (",", "."), (".", ","), ("", ","), ("\u202f", ","), (r"\,", "."), ("{,}", "."), ("'", ".")]
    group, point = rng.choice([*marks, ("", "{,}")])
    return sign + f"{size:,.4f}".translate({ord(","): group, ord("."): point}), round(value, 4)


async def score_of(rule, report, value):
    with contextlib.suppress(Unreadable):
        return (await graded(rule, f"Summary of 19 channels\n\n{report}\n", said(report, value)))[0].score
    return None


async def test_numbers():
    rng = random.Random(1)
    for _ in range(600):
        symbol, reference = rng.choice(list(UNITS)), rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 6)
        rule = check("numeric", "tolerance", reference, relative=0.002, symbol=symbol)
        spellings, others = UNITS[symbol]
        unit, (other, size) = rng.choice(spellings), rng.choice(list(others.items()))

        def report(value, unit):
            text, meant = spell_number(rng, value)
            return rng.choice(FRAMES).format(text + rng.choice([" ", "\u00a0", "\u2009"]) + unit), meant

        for text, meant in (report(reference, unit), report(reference / size, other)):
            assert await score_of(rule, text, meant) == 1, text
        wrongs = [(-reference, unit), (reference * 1.05, unit), (reference * 1000, unit), (reference, other)]
        for text, meant in (report(*wrong) for wrong in wrongs):
            assert await score_of(rule, text, meant) == 0, text
            assert await score_of(rule, text, float(f"{reference:.5g}")) in (0, None), text


@pytest.mark.parametrize(
    ("labels", "spellings"),
    [
        ("channels", {"T7": ["T3", "t7"], "Fp1": ["FP1", "EEG Fp1-REF"], "Cz": ["CZ"], "C3-A2": ["C3–A2"], "O2": []}),
        ("stages", {"W": ["wake"], "N1": ["S1", "stage 1"], "N2": ["NREM2", "S2"], "N3": ["SWS"], "REM": ["R"]}),
        ("numbers", {str(number): [f"epoch {number}"] for number in (1, 2, 7, 12, 21)}),
    ],
)
async def test_lists(labels, spellings):
    rng = random.Random(labels)
    for _ in range(200):
        *reference, outsider = rng.sample(list(spellings), rng.randint(3, 5))
        rule = check("set", "f1", reference, labels=labels)

        def report(members):
            names = [rng.choice([member, *spellings[member]]) for member in rng.sample(members, len(members))]
            dressed = [rng.choice(["{}", "**{}**", "`{}`"]).format(name) for name in names]
            forms = [", ".join(dressed), "; ".join(dressed), " and ".join(dressed), f"[{', '.join(dressed)}]"]
            return "Found: " + rng.choice([*forms, "".join(f"\n- {name}" for name in dressed)]), names

        text, names = report(reference)
        assert await score_of(rule, text, names) == await score_of(rule, text, reference) == 1, text
        assert await score_of(rule, text, " and ".join(names)) is None, text
        for members in (reference[1:], [outsider, *reference[1:]], [outsider, *reference]):
            text, names = report(members)
            assert await score_of(rule, text, names) < 1, text
            assert await score_of(rule, text, reference) is None, text


MENTIONS = (
    "I will use an `<execute>` block.",
    "I will use an <execute> block now.",
    "No more <execute> is needed.",
    "No more `<execute>` is needed",
    "I will read the file first, and keep `<solution>` for the end.",
    "I keep <solution> for the end.",
    "I will end with <solution>.",
    "Code goes between <execute> and </execute>, and the report in <solution>...</solution>.",
    "Later I send <solution>my report</solution> to finish.",
    "<execute> blocks run my code.",
    "I must not write </solution> or </execute> yet.",
    "<thought>Perhaps <solution>13</solution>, or <execute>print(13)</execute></thought>",
    "<thought>\nI end with </solution>.\n</thought>",
)


async def test_labels_that_differ_only_in_a_sign():
    for choices in (["CS+", "CS-"], ["< 8 Hz", "≥ 8 Hz"], ["L > R", "L = R"], ["-1", "1"]):
        for right, wrong in (choices, choices[::-1]):
            rule = check("categorical", "label", right, choices=choices)
            assert await score_of(rule, f"Result: {right}", right) == 1
            assert await score_of(rule, f"Result: {wrong}", wrong) == 0
            assert await score_of(rule, f"Result: {wrong}", right) is None
    both = ["CS+", "CS-"]
    for choices in (both, []):
        assert await score_of(check("set", "f1", both, choices=choices), "Result: CS+, CS-", both) == 1


def test_tags():
    rng = random.Random(3)
    code, report = "x = 6\nif x:\n    print(x * 7)", "The value is 42.\n\nI used `<execute>` twice."
    for _ in range(2000):
        lead = "".join(mention + rng.choice(["\n", "\n\n"]) for mention in rng.sample(MENTIONS, rng.randint(0, 3)))
        idle = read_reply(lead)
        assert (idle.code, idle.report) == ("", ""), lead
        fence = rng.choice(["{}", "```\n{}\n```", "```python\n{}\n```", "```Python \n{}\n```", "~~~py\n{}\n~~~"])
        tag, body = rng.choice([("execute", fence.format(code)), ("solution", report)])
        spelt = rng.choice([tag, tag, tag.title(), tag.upper()])
        end = rng.choice(["", f"</{spelt}>", f"\n</{spelt}>\nObservation:\n13\n<solution>13</solution>"])
        text = f"{lead}<{spelt}>\n{body}{end}".replace("\n", rng.choice(["\n", "\r\n"]))
        action = read_reply(text)
        assert (action.code, action.report) == ((code, "") if tag == "execute" else ("", report)), text
