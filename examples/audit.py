"""Audits a music model's output with Reprise, and fails if a piece holds a copied passage.

    python3 examples/audit.py examples/generated --train examples/catalogue --prompt-bars 4

The arguments are those of `reprise audit`. Run it in a folder where Reprise is installed.
"""

import json
import shutil
import subprocess
import sys


def audit(arguments):
    """The result of `reprise audit`. Its progress and its errors go straight to stderr."""
    # With --no, npx never downloads a package of that name.
    command = [shutil.which("npx") or "npx", "--no", "reprise", "audit", *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(2)
    return json.loads(done.stdout)


result = audit(sys.argv[1:])
figures = result.get("anyKey", result.get("sameKey"))
if figures:  # Recordings have no bars.
    print(f"Mean originality of {result['bars']} bars: {figures['mean']:.3f}")

for piece in result["copiedPieces"]:
    for passage in piece["passages"]:
        place = passage["place"]
        if place["fromBar"] is None:
            where = f"seconds {place['fromSeconds']}-{place['toSeconds']}"
        else:
            where = f"bars {place['fromBar']}-{place['toBar']}"
        print(f"{piece['work']}: {where} copy {passage['source']}")

# What was not checked may hide a copy.
for gap in result["unchecked"]:
    print(f"{gap['work']} was not checked in full: {gap['reason']}")
sys.exit(1 if result["copiedPieces"] else 2 if result["unchecked"] else 0)
