"""extract_snippets.py OUTPUT PAGE...: makes a function of each C++ snippet, which sees the names in some_host.hpp."""
import re
import sys
from pathlib import Path

includes = ['#include "some_host.hpp"']
functions = []
for page in map(Path, sys.argv[2:]):
    text = page.read_text(encoding="utf-8")
    snippets = list(re.finditer(r"^```cpp\n(.*?)^```", text, re.M | re.S))
    if not snippets:
        sys.exit(f"{page}:1: error: there is no C++ snippet")
    for snippet in snippets:
        includes += re.findall(r"^#include .*", snippet[1], re.M)
        body = re.sub(r"^#include .*", "", snippet[1], flags=re.M)
        line = text.count("\n", 0, snippet.start(1)) + 1
        functions.append(f'void snippet{len(functions)}() {{\n#line {line} "{page.as_posix()}"\n{body}}}')
Path(sys.argv[1]).write_text("\n".join(includes + functions) + "\n", encoding="utf-8")
