"""The script that an assistant would write instead: first- and every-visit V of a log, as JSON."""

import json
import re
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

gamma, first, every = Fraction(9, 10), defaultdict(list), defaultdict(list)
for line in Path(sys.argv[1]).read_text().splitlines():
    steps = re.findall(r"(\w+) -\((-?\d+)\)->", line)
    G, earliest = Fraction(0), {}
    for state, reward in reversed(steps):
        G = int(reward) + gamma * G
        every[state].append(G)
        earliest[state] = G
    for state, G in earliest.items():
        first[state].append(G)
print(json.dumps([{s: str(sum(Gs) / len(Gs)) for s, Gs in V.items()} for V in (first, every)]))
