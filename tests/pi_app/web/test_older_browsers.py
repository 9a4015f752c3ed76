"""The page's source keeps to Chrome 76 and Safari 13. `browse` takes away the newer functions."""

import re
import subprocess
from pathlib import Path

import pytest

from pi_app.web.index import STATIC

# Playwright brings Node, and Node a parser that can be held to one edition of the language.
PARSE = """
const { parse } = require("internal/deps/acorn/acorn/dist/acorn");
for (const file of process.argv.slice(1)) {
  // Both browsers have these two, which are of later editions.
  const source = require("fs").readFileSync(file, "utf8")
    .replace(/\\bimport\\(/g, "load(").replace(/(\\d)_(?=\\d)/g, "$1");
  const isFirst = file.endsWith("older-browsers.js");
  try {
    parse(source, isFirst ? { ecmaVersion: 5 } : { ecmaVersion: 2019, sourceType: "module" });
  } catch (error) {
    console.log(file, error.message);
  }
}
"""
TOO_NEW_CSS = (
    r":(is|where|has)\(",
    r"\b(min|max|clamp|color-mix|oklch|light-dark)\(",
    r"(?<!\w-)\b(inset|aspect-ratio|translate|rotate|scale|\w+-(block|inline)[\w-]*):",
    r"\d[sdl]v[hw]\b",
    r"@(container|layer)|&|\banywhere\b|\brevert\b",
    r"display: flex[^}]*\bgap:",
)


def test_the_scripts_have_no_newer_syntax():
    playwright = pytest.importorskip("playwright", reason="Playwright is not installed")
    node = Path(playwright.__file__).with_name("driver") / "node"
    command = [node, "--expose-internals", "-e", PARSE, *STATIC.rglob("*.js")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == ""


def test_the_styles_have_nothing_newer():
    too_new = re.compile("|".join(TOO_NEW_CSS))
    found = [
        f"{sheet.name}: {match[0]}"
        for sheet in STATIC.rglob("*.css")
        for match in too_new.finditer(re.sub("@supports .*", "", sheet.read_text("utf-8")))
    ]
    assert found == []
