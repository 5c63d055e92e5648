"""One plain spelling for what models write in Markdown, LaTeX, HTML and Unicode."""

import functools
import html
import re
import unicodedata

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SYMBOLS = {"times": "×", "cdot": "·", "pm": "±", "approx": "≈", "simeq": "≈", "sim": "~", "circ": "°", "degree": "°"}
_SYMBOLS |= {"mu": "μ", "upmu": "μ", "textmu": "μ", "micro": "μ", "percent": "%", "to": "→", "rightarrow": "→"}
_SYMBOLS |= {"gt": ">", "lt": "<", "quad": " ", "qquad": " ", "per": "/", "squared": "^2", "milli": "m"}
_STYLES = re.compile(
    r"\\(?:text(?:bf|it|rm|tt|normal)?|math(?:rm|bf|it|sf|tt)|operatorname|boxed|bm|boldsymbol|emph|mbox"
    r"|num|si|SI|qty|unit|rm|bf|left|right|displaystyle)(?![A-Za-z])"
)
_STEPS = (
    (r"<sup>([^<]*)</sup>", r"^\1"),
    (r"</?(?:b|i|em|strong|code|sub|span|br)\b[^<>]{0,80}>", ""),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    (r"\\[,;: ]|(?<=[\d}])~", " "),
    (r"\\[!()\[\]]|[{}$`]|\\(?=[%_*|#&.+-])", ""),
    (r"(?<=10)\*\*(?=\(?[-+]?\d)|(?<=[A-Za-z])\*\*(?=2\b)", "^"),
    (r"(?<=\d) ?\* ?(?=10\^)", "×"),
    (r"\*+|(?<!\w)_+|_+(?!\w)", ""),
    (r"\^°", "°"),
    (r"\+/-|\+-", "±"),
    (r"[ \t]+", " "),
    (r"μ (?=[VMs](?![A-Za-z]))", "μ"),
)
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _STEPS]
_SHORT = 200
"""Labels, units and passages come up again and again. Whole reports are not worth their memory."""


def plain(text: str) -> str:
    """Powers are written with `^`, and every dash but the long one is `-`. Lines are kept."""
    return _remembered(text) if len(text) <= _SHORT else _plain(text)


def _plain(text: str) -> str:
    text = re.sub(r"[⁰¹²³⁴-⁹⁻⁺]+", lambda run: "^" + run[0].translate(_SUPERSCRIPTS), html.unescape(text))
    text = re.sub(r"(?<=\d)([¼½¾])", lambda part: str(unicodedata.numeric(part[1]))[1:], text)
    text = re.sub(r"[^\x00-\x7f]", _plain_character, unicodedata.normalize("NFKC", text))
    text = _STYLES.sub("", text.replace("\r\n", "\n"))
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _SYMBOLS.get(command[1], command[0]), text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


_remembered = functools.lru_cache(4096)(_plain)


def _plain_character(found: re.Match[str]) -> str:
    character, category = found[0], unicodedata.category(found[0])
    if character in "−\u2043" or (category == "Pd" and character not in "\u2014\u2015"):
        return "-"
    if category == "Nd":
        return str(unicodedata.digit(character))
    return "" if category == "Cf" else {"\u2019": "'", "\u2044": "/", "⋅": "·", "∙": "·"}.get(character, character)
