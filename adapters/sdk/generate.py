"""Writes both libraries' types from the protocol's JSON Schemas. `--check` only compares them.

It needs `requirements.txt` installed, and `npm ci` run in `typescript/`.
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
SCHEMAS = HERE.parents[1] / "protocol/schemas/v1"
NOTICE = "Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit."
# The module of what belongs to no family.
SHARED = "shared"


@dataclass
class Method:
    name: str
    schema: Json

    @property
    def module(self) -> str:
        return self.name.rpartition("/")[0] or SHARED

    def type_name(self, part: str) -> str:
        """`harness/set_default` has `SetDefaultParams` and `SetDefaultResult`."""
        return (self.name.rpartition("/")[2].title() + part.title()).replace("_", "")

    def definition(self, part: str) -> Json:
        name = self.schema["properties"][part]["$ref"].rpartition("/")[2]
        return dict(self.schema["$defs"][name])

    @property
    def waits(self) -> bool:
        return "timeout_ms" in self.definition("params").get("properties", {})

    @property
    def may_return_nothing(self) -> bool:
        return not self.definition("result").keys() & {"required", "oneOf", "anyOf"}


def read_methods() -> list[Method]:
    schemas = [json.loads(path.read_bytes()) for path in sorted(SCHEMAS.glob("*.json"))]
    return [Method(it["title"], it) for it in schemas if "params" in it["properties"]]


def definitions_of(methods: list[Method]) -> Json:
    """Each method's own two types, under its name, and the types that those share."""
    definitions: Json = {}
    for method in methods:
        own = {method.type_name(part): method.definition(part) for part in ("params", "result")}
        text = json.dumps(method.schema["$defs"])
        inner = {name: it for name, it in method.schema["$defs"].items() if f'/{name}"' in text}
        for name, definition in [*own.items(), *inner.items()]:
            if definitions.setdefault(name, definition) != definition:
                sys.exit(f"{method.name} has a type {name} that differs from another method's")
    # Python's generator warns of Rust's formats of integers.
    text = re.sub(r'"format": "u?int\d*", ', "", json.dumps(dict(sorted(definitions.items()))))
    return {"$defs": json.loads(text)}


def run(command: str, text: str) -> str:
    return subprocess.check_output(command.split(), input=text, text=True, cwd=HERE)


def formatted(python: str, suffix: str = "py") -> str:
    options = f"--config ../../ruff.toml --stdin-filename types.{suffix}"
    fixed = run(f"ruff check --quiet --fix-only {options}", python)
    return run(f"ruff format {options}", f"# {NOTICE}\n{fixed}")


def python_types(methods: list[Method]) -> str:
    types = run(
        "datamodel-codegen --input-file-type jsonschema --output-model-type typing.TypedDict"
        " --target-python-version 3.11 --use-schema-description --use-field-description"
        " --enum-field-as-literal all --skip-root-model --no-use-closed-typed-dict"
        " --infer-union-variant-names --disable-timestamp --formatters builtin",
        json.dumps(definitions_of(methods)),
    )
    return formatted("".join(line for line in types.splitlines(True) if not line.startswith("#")))


def python_methods(methods: list[Method]) -> str:
    def overload(decorator: str, method: Method) -> str:
        params, result = (f"{method.module}.{method.type_name(it)}" for it in ("params", "result"))
        result += " | None" if method.may_return_nothing else ""
        return (
            f"    @overload\n    def {decorator}(self, method: Literal['{method.name}'])"
            f" -> Decorator[{params}, {result}]: ...\n"
        )

    return formatted(
        "# mypy: disable-error-code=performance-limit\n"
        "from collections.abc import Awaitable, Callable\n"
        "from typing import Literal, TypeAlias, TypeVar, overload\n"
        f"from .protocol import {', '.join(sorted({it.module for it in methods}))}\n"
        "_P = TypeVar('_P')\n_R = TypeVar('_R')\n"
        "Handler: TypeAlias = Callable[[_P], _R | Awaitable[_R]]\n"
        "Decorator: TypeAlias = Callable[[Handler[_P, _R]], Handler[_P, _R]]\n"
        "class Methods:\n"
        + "".join(overload("on", method) for method in methods)
        + "".join(overload("poll", method) for method in methods if method.waits),
        suffix="pyi",
    )


def typescript_types(methods: list[Method]) -> str:
    whole = {"title": "Unused", "type": "object", **definitions_of(methods)}
    types = run(
        "node typescript/node_modules/.bin/json2ts --unreachableDefinitions --bannerComment="
        " --no-additionalProperties --no-style.semi --style.singleQuote",
        json.dumps(whole),
    )
    # The generator needs a root type, and says of every other that it belongs to that.
    types = re.sub(r"( \*\n)? \* This interface was referenced by .*\n.*\n", "", types)
    types = re.sub(r"export interface Unused \{[^}]*\}\n", "", types.replace("/**\n */\n", ""))
    # With `unknown` for its further fields, a type would refuse every interface and class.
    types = types.replace("\n  [k: string]: unknown\n", "\n  [k: string]: any\n")
    return f"// {NOTICE}\n{types}"


def typescript_methods(methods: list[Method]) -> str:
    modules = sorted({method.module for method in methods})
    imports = "".join(f"import type * as {it} from './{it}.js'\n" for it in modules)
    entries = "".join(
        f"  '{it.name}': {{ params: {it.module}.{it.type_name('params')};"
        f" result: {it.module}.{it.type_name('result')} }}\n"
        for it in methods
    )
    return f"// {NOTICE}\n{imports}\nexport interface Methods {{\n{entries}}}\n"


def generated() -> dict[str, str]:
    methods = read_methods()
    handled = [method for method in methods if method.module != SHARED]
    files = {
        "python/harnesscheck/_methods.pyi": python_methods(handled),
        "typescript/protocol/methods.d.ts": typescript_methods(handled),
    }
    for module in {method.module for method in methods}:
        own = [method for method in methods if method.module == module]
        files[f"python/harnesscheck/protocol/{module}.py"] = python_types(own)
        files[f"typescript/protocol/{module}.d.ts"] = typescript_types(own)
    return files


def main() -> None:
    for name, text in generated().items():
        if sys.argv[1:] != ["--check"]:
            (HERE / name).write_text(text, "utf-8")
        elif (HERE / name).read_text("utf-8") != text:
            sys.exit(f"adapters/sdk/{name} is stale: run adapters/sdk/generate.py")


if __name__ == "__main__":
    main()
