"""The audit's speed baseline: an exact search over an inverted index, as one would write it in NumPy.

Reads {"train": [bar], "queries": [bar]} from the file named first, a bar being [[twelfths, pitch]],
and tries shifts of up to the number of semitones named second.
"""
import json
import sys
import time

import numpy

with open(sys.argv[1]) as file:
    job = json.load(file)
reach = int(sys.argv[2])

distinct = {tuple(sorted({(at, pitch) for at, pitch in bar})) for bar in job["train"]}
holders = {}
for number, bar in enumerate(distinct):
    for note in bar:
        holders.setdefault(note, []).append(number)
holders = {note: numpy.array(numbers) for note, numbers in holders.items()}
lengths = numpy.array([len(bar) for bar in distinct], dtype=numpy.float32)


def jaccard(notes):
    lists = [holders[note] for note in notes if note in holders]
    if not lists:
        return 0.0
    shared = numpy.bincount(numpy.concatenate(lists), minlength=len(lengths)).astype(numpy.float32)
    return float((shared / (lengths + len(notes) - shared)).max())


started = time.perf_counter()
values = [
    1 - max(jaccard({(at, pitch + shift) for at, pitch in bar}) for shift in range(-reach, reach + 1))
    for bar in job["queries"]
]
rate = round(len(values) / (time.perf_counter() - started))
json.dump({"originality": values, "queriesPerSecond": rate}, sys.stdout)
