"""The CPU seconds that zen-engine takes to read and decide a CSV file. `tables.py` runs it.

The rules of a first-hit table come as JSON on standard input.
"""

import csv
import json
import sys
import time

import zen

rules = json.load(sys.stdin)
start = time.process_time()
with open(sys.argv[1], encoding="utf-8", newline="") as stream:
    reader = csv.DictReader(stream)
    names = list(reader.fieldnames or ())
    table = {
        "hitPolicy": "first",
        "inputs": [{"id": name, "name": name, "field": name} for name in names],
        "outputs": [{"id": "decision", "name": "decision", "field": "decision"}],
        "rules": [dict.fromkeys(names, "") | r | {"_id": str(i)} for i, r in enumerate(rules)],
    }
    nodes = [
        {"id": "in", "name": "in", "type": "inputNode"},
        {"id": "table", "name": "table", "type": "decisionTableNode", "content": table},
        {"id": "out", "name": "out", "type": "outputNode"},
    ]
    edges = [
        {"id": a, "sourceId": a, "targetId": b} for a, b in (("in", "table"), ("table", "out"))
    ]
    decision = zen.ZenEngine().create_decision(json.dumps({"nodes": nodes, "edges": edges}))
    decided = [
        decision.evaluate(row | {"amount": int(row["amount"])})["result"]["decision"]
        for row in reader
    ]
print(time.process_time() - start)
