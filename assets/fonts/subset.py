#!/usr/bin/env python3
"""Cuts NotoSansSC-Subset.otf from NotoSansCJK-Regular.ttc, whose path it takes. It needs fonttools.

Run it when a test says that a message has a character that the font lacks.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIMPLIFIED_CHINESE = 2


def characters() -> str:
    """Those of the messages, and the punctuation and the 3,755 commonest characters of GB 2312."""
    messages = "".join(path.read_text("utf-8") for path in (HERE.parent / "locales").glob("*.ftl"))
    rows = [0xA1, 0xA3, *range(0xB0, 0xD8)]
    common = "".join(bytes([row, column]).decode("gb2312", "ignore") for row in rows for column in range(0xA1, 0xFF))
    return "".join(sorted(letter for letter in set(messages + common) if not letter.isascii()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    options = [f"--font-number={SIMPLIFIED_CHINESE}", "--layout-features=", "--no-hinting", "--name-IDs=*"]
    output = [f"--text={characters()}", f"--output-file={HERE / 'NotoSansSC-Subset.otf'}"]
    subprocess.run([sys.executable, "-m", "fontTools.subset", sys.argv[1], *options, *output], check=True)
