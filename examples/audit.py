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
figures = result.get("anyKey", result["sameKey"])
print(f"Mean originality of {result['bars']} bars: {figures['mean']:.3f}")

for piece in result["copiedPieces"]:
    place = piece["place"]
    print(f"{piece['work']}: bars {place['fromBar']}-{place['toBar']} copy {piece['source']}")
sys.exit(1 if result["copiedPieces"] else 0)
