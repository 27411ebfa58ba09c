#!/usr/bin/env python3
"""Cuts the program's fonts from those of Noto. It needs fonttools.

It takes the paths of any of NotoSans-Regular.ttf, NotoSans-Bold.ttf and NotoSansCJK-Regular.ttc.
Run it when a test says that a message has a character that the fonts lack.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIMPLIFIED_CHINESE = 2
# Latin, Greek and Cyrillic, punctuation, raised and lowered signs, and those of mathematics.
ALPHABETS = "20-24F,370-3FF,400-4FF,2000-209F,2100-214F,2190-22FF"


def chinese() -> str:
    """The characters of the messages, and the punctuation and the 3,755 commonest ones of GB 2312."""
    messages = "".join(path.read_text("utf-8") for path in (HERE.parent / "locales").glob("*.ftl"))
    rows = [0xA1, 0xA3, *range(0xB0, 0xD8)]
    common = "".join(bytes([row, column]).decode("gb2312", "ignore") for row in rows for column in range(0xA1, 0xFF))
    return "".join(sorted(letter for letter in set(messages + common) if not letter.isascii()))


def cut(font: Path) -> None:
    if font.suffix == ".ttc":
        name = "NotoSansSC-Subset.otf"
        options = [f"--font-number={SIMPLIFIED_CHINESE}", "--layout-features=", f"--text={chinese()}"]
    else:
        name = f"{font.stem}-Subset.ttf"
        options = ["--layout-features=kern", f"--unicodes={ALPHABETS}"]
    options += ["--no-hinting", "--name-IDs=*", f"--output-file={HERE / name}"]
    subprocess.run([sys.executable, "-m", "fontTools.subset", str(font), *options], check=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        cut(Path(path))
