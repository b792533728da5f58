"""Each language's default commands build and run a program, whatever its files are called."""

import shutil
import subprocess

import pytest

from duelhall.launcher import TrustedLauncher
from duelhall.packages import BuildError, build_package, package_from_files

pytestmark = pytest.mark.slow

ODD = '-José\'s "bot" (2)'
BOM = "\ufeff"

C = """#include <math.h>
#include <stdio.h>
int main(int count, char **arguments) { printf("%g", sqrt(48 + count)); }
"""
CPP = '#include <cstdio>\n#include "ai.h"\nint main() { std::printf("%d", seven()); }'
GO = "package main\nfunc main() { print7() }\n"
GO_HELPER = 'package main\nimport "os"\nfunc print7() { os.Stdout.WriteString("7") }\n'
JAVA = "public class Bot { public static void main(String[] a) { System.out.print(%s); } }"

PROGRAMS = {
    "c": ("gcc", {f"{ODD}.C": BOM + C}),
    "c++": (
        "g++",
        {
            "src/main.cxx": CPP,
            "src/ai.cc": "int seven() { return 7; }",
            "include/ai.h": "int seven();",
            "tests/check.cpp": "int main() {}",
        },
    ),
    "rust": (
        "rustc",
        {
            f"{ODD}.rs": 'mod ai; fn main() { print!("{}", ai::N) }',
            "ai.rs": "pub const N: u8 = 7;",
        },
    ),
    "go": ("go", {f"{ODD}.go": GO, "helper.go": GO_HELPER, "helper_test.go": "broken"}),
    "go module": (
        "go",
        {
            "go.mod": "module mine\ngo 1.18\n",
            "cmd/main.go": 'package main\nimport "mine/ai"\nfunc main() { ai.Print7() }\n',
            "ai/ai.go": GO_HELPER.replace("main", "ai").replace("print7", "Print7"),
        },
    ),
    "java": ("javac", {f"{ODD}.java": BOM + JAVA % '"é".length() + 6', "old/Bot.java": JAVA % 0}),
    "java package": (
        "javac",
        {
            "README.md": "",
            "src/com/example/Bot.java": "package com.example;" + JAVA % "Ai.N",
            "src/com/example/Aí.java": "package com.example; class Ai { static int N = 7; }",
        },
    ),
    "commonjs": (
        "node",
        {f"{ODD}.js": "process.stdin; console.log(require('./ai'))", "ai.js": "module.exports = 7"},
    ),
    "es module": (
        "node",
        {
            "bot.js": "import n from './ai.js'\nprocess.stdin; console.log(n)",
            "ai.js": "export default 7",
        },
    ),
    "mjs": ("node", {"bot.mjs": "console.log(await 7)"}),
}


def build(tool, files):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    package = package_from_files("mine", {path: text.encode() for path, text in files.items()})
    return build_package(package, TrustedLauncher())


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_program_builds_and_runs(language):
    built = build(*PROGRAMS[language])
    run = built.package.manifest.run
    output = subprocess.check_output(run, shell=True, cwd=built.folder, stdin=subprocess.DEVNULL)
    assert output.strip() == b"7"


@pytest.mark.parametrize(
    ("tool", "files", "message"),
    [
        ("gcc", {"a.c": "int main() {\n  oops;\n}"}, r"a\.c:2:3: error"),
        ("g++", {"a.cpp": CPP}, "if it needs the files beside it, give their folder"),
        ("node", {"a.js": "\nlet = = 1"}, r"(?m)^a\.js:2"),
    ],
)
def test_a_mistake_is_reported_in_the_compiler_s_words(tool, files, message):
    with pytest.raises(BuildError, match=message):
        build(tool, files)
