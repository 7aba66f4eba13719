"""Yao's concrete syntax, with spans (Yao Core §3)."""

import re
from typing import Any, NamedTuple

from . import limits
from .failure import Span, bad_package, over_limit

TOKEN = re.compile(r'\s+|;[^\n]*|[()]|""".*?"""|(?!""")"(?:[^"\\]|\\.)*"|[^\s();"]+', re.DOTALL)
ESCAPE = re.compile(r"\\(.)", re.DOTALL)
ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}
QUOTING = str.maketrans({plain: "\\" + letter for letter, plain in ESCAPES.items()})


class Form(NamedTuple):
    kind: str  # "atom", "string" or "list"
    text: str
    items: tuple["Form", ...]
    span: Span

    @property
    def head(self) -> str | None:
        return self.items[0].text if self.items and self.items[0].kind == "atom" else None

    @property
    def rest(self) -> tuple["Form", ...]:
        return self.items[1:]


def restore_form(stored: Any) -> Form:
    kind, text, items, span = stored
    return Form(kind, text, tuple(map(restore_form, items)), Span(*span))


def quote(text: str) -> str:
    return '"' + text.translate(QUOTING) + '"'


def canonical(form: Form) -> str:
    if form.kind == "list":
        return "(" + " ".join(map(canonical, form.items)) + ")"
    return quote(form.text) if form.kind == "string" else form.text


def parse(source: bytes, file: str | None) -> list[Form]:
    here = Span(file, 1, 1, 0)
    try:
        text = source.decode("utf-8")
    except UnicodeDecodeError as error:
        span = _advance(here, source[: error.start].decode("utf-8"))
        raise bad_package("invalid-utf8", "the source is not UTF-8", span) from None

    forms: list[Form] = []
    enclosing: list[tuple[Span, list[Form]]] = []
    position = 0
    while position < len(text):
        found = TOKEN.match(text, position)
        if not found:
            raise bad_package("unterminated-string", "this string never ends", here)
        token = found.group()
        if token == "(":
            if len(enclosing) >= limits.SYNTAX_NESTING:
                raise over_limit("open parentheses", limits.SYNTAX_NESTING, here)
            enclosing.append((here, forms))
            forms = []
        elif token == ")":
            if not enclosing:
                raise bad_package("unmatched-paren", "this parenthesis closes nothing", here)
            start, outer = enclosing.pop()
            outer.append(Form("list", "", tuple(forms), start))
            forms = outer
        elif token.startswith('"""'):  # Yao Core §6.2
            forms.append(Form("string", token[3:-3], (), here))
        elif token[0] == '"':
            forms.append(Form("string", _unquote(token, here), (), here))
        elif token[0] != ";" and not token.isspace():
            forms.append(Form("atom", token, (), here))
        here = _advance(here, token)
        position = found.end()
    if enclosing:
        raise bad_package("unmatched-paren", "this parenthesis is never closed", enclosing[-1][0])
    return forms


def _advance(span: Span, text: str) -> Span:
    lines = text.count("\n")
    column = len(text) - text.rfind("\n") if lines else span.column + len(text)
    return Span(span.file, span.line + lines, column, span.offset + len(text.encode()))


def _unquote(token: str, span: Span) -> str:
    def expand(escape: re.Match[str]) -> str:
        if escape[1] not in ESCAPES:
            where = _advance(span, token[: escape.start() + 1])
            raise bad_package("unknown-escape", f"unknown escape {escape[0]}", where)
        return ESCAPES[escape[1]]

    return ESCAPE.sub(expand, token[1:-1])
