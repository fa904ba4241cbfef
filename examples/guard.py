"""A sampling loop that asks `reprise guard` about each new bar, and draws a copy again.

    python3 examples/guard.py examples/catalogue

The argument is the training set. Run it in a folder where Reprise is installed.
"""

import json
import random
import shutil
import subprocess
import sys

BARS = 8
# Notes are [onset, duration, pitch], in quarter notes from the downbeat. This is Korobeiniki's first bar.
LEARNT = [[0, 1, 76], [1, 0.5, 71], [1.5, 0.5, 72], [2, 1, 74], [3, 0.5, 72], [3.5, 0.5, 71]]


def sample_bar():
    """Stands for your model: it makes a bar up, or gives one that it has learnt by heart."""
    if random.random() < 0.3:
        return LEARNT
    return [[i / 2, 0.5, random.choice([69, 71, 72, 74, 76, 77, 79])] for i in range(8)]


# With --no, npx never downloads a package of that name.
command = [shutil.which("npx") or "npx", "--no", "reprise", "guard", "--avoid", sys.argv[1]]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as guard:

    def copy_in(**question):
        print(json.dumps(question), file=guard.stdin, flush=True)
        return json.loads(guard.stdout.readline())["copy"]

    random.seed(1)
    piece = []
    bar = 0
    while bar < BARS:
        notes = sample_bar()
        longer = piece + [[4 * bar + onset, duration, pitch] for onset, duration, pitch in notes]
        copy = copy_in(notes=notes) or copy_in(phrase=longer)
        if copy:
            print(f"Bar {bar + 1} copies {copy['work']}: drawing again")
        else:
            piece = longer
            bar += 1

print(f"{BARS} bars of {len(piece)} notes, and no copy")
