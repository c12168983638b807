"""Fails if two files of a folder give one name to things in their unnamed namespaces.

A unity build compiles such files as one, where a call could silently reach the other file's overload.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

DECLARATION = re.compile(r"(?:struct|class|enum class|enum) (\w+)|[^/]*?(\w+)(?:\(| =|\{|;)")


def local_names(text: str) -> Iterator[str]:
    text = re.sub(r'R"(\w*)\(.*?\)\1"', '""', text, flags=re.DOTALL)
    for block in re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.MULTILINE | re.DOTALL):
        # An alias may be repeated, and the compiler refuses two that differ.
        for line in re.findall(r"^(?!using |namespace |template |static_assert)\w.*", block, re.MULTILINE):
            if found := DECLARATION.match(re.sub(r"<.*>(?= \w)", "", line.split("(")[0] + "(")):
                yield found[1] or found[2]


users: dict[tuple[Path, str], set[str]] = defaultdict(set)
for folder in {Path(name).parent for name in sys.argv[1:]}:
    for file in folder.glob("*.cpp"):
        for name in local_names(file.read_text()):
            users[folder, name].add(str(file))
clashes = [f"{name} is in {', '.join(sorted(files))}" for (_, name), files in users.items() if len(files) > 1]
sys.exit("\n".join(["Rename one of each, for the unity build:", *clashes]) if clashes else 0)
