"""Lean accepts the file of each kind of certificate."""

import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from cases import EXAMPLES, ROOT, pigeonhole
from lean_runs import AXIOMS, PRELUDE, assert_accepted, axioms_in, needs_lean, own_part, run_lean
from lean_samples import (
    REFUTED,
    SEARCHES,
    intervals,
    settings,
    verdicts,
    with_atoms,
    with_attributes,
    with_priorities,
)

import amplia
from amplia.render.lean import as_lean
from amplia.render.lean.terms import RESERVED

BIRDS = amplia.load(EXAMPLES / "birds.kb")
BARE = amplia.parse("a => b\na => c")


@needs_lean
@pytest.mark.parametrize(
    ("kb", "query", "system", "said"),
    [
        (BIRDS, "bird => !penguin", "p", "Guarantees (Meets base) (bird ⇒ ~penguin) (22 / 25)"),
        (BIRDS, "penguin => wings", "p", "¬SystemP base.defaults (penguin ⇒ wings)"),
        (BIRDS, "penguin => !fly", "z", "Assumes base penguin [penguin ⇒ ~fly]"),
        (BIRDS, "fly => bird", "qc", "¬SystemQC"),
        (BARE, "a => b", "o", "SystemO base.defaults (a ⇒ b)"),
        (BARE, "a => b & c", "o", "¬SystemO"),
        (BARE, "b => a", "z", "¬SystemZ"),
        (BARE, "a => b", "qc", "SystemQC"),
    ],
)
@pytest.mark.slow
def test_a_file_stands_alone_with_the_sections_that_it_needs(kb, query, system, said):
    text = kb.ask(query, system).proof().lean()
    done = run_lean(text)
    assert (done.returncode, done.stderr) == (0, "") and "warning" not in done.stdout
    assert said in " ".join(done.stdout.split()) and axioms_in(done.stdout) <= AXIOMS
    assert text.index("def Ranges") < text.index("def claim") < text.index("theorem ")


def test_the_prelude_assumes_nothing():
    assert not re.search(r"\b(sorry|axiom|import|native_decide|unsafe|implemented_by)\b", PRELUDE)


@needs_lean
@pytest.mark.slow
def test_every_example_and_every_stored_proof():
    certificates = []
    for path in sorted(EXAMPLES.glob("*.kb")):
        kb, listed = amplia.load(path), path.with_suffix(".queries")
        if listed.exists():
            queries = amplia.load_queries(listed)
            certificates += verdicts(kb, queries) + intervals(kb, queries)
    cut, clinic = (amplia.load(EXAMPLES / name) for name in ("cut.kb", "clinic.kb"))
    certificates += intervals(cut, ["a => c"]) + intervals(
        BIRDS, ["penguin => wings"], inherited=True
    )
    certificates += intervals(clinic, ["fever & age = 70 => illness = flu"], inherited=True)
    for path in sorted((ROOT / "tests" / "stored").glob("certificates-*.jsonl")):
        stored = (json.loads(line)["certificate"] for line in path.read_bytes().splitlines())
        covered = ("o", "p", "z", "qc", "interval", "impossible")
        certificates += [
            each for each in stored if each.get("system", each.get("claim")) in covered
        ]
    typed = [path.read_text() for path in sorted(EXAMPLES.glob("derivations/*.proof"))]
    assert len(certificates) > 100 and {1, 2} <= {each["version"] for each in certificates}
    assert_accepted(map(amplia.export_lean, [*certificates, *typed]))


def random_certificates(seeds):
    for seed in seeds:
        for make in (with_attributes, with_atoms):
            with settings(REFUTED if seed % 4 > 1 else []):
                yield from verdicts(*make(seed))
            for changes in SEARCHES.values():
                with settings(changes):
                    yield from intervals(*make(seed))
            yield from intervals(*make(seed), inherited=True)
    yield from intervals(
        amplia.parse("P(p | q) = 0.9\nP(p | r) = 0.6"), ["q & r => p"], inherited=True
    )
    for kb, queries in with_priorities(seeds):
        yield from verdicts(kb, queries, ["z"])


def features(text):
    own = own_part(text)
    words = [".VCM", ".XOR", ".WAND", ".AND", ".CC", ".CM", ".OR", ".order", ".never", ".join"]
    words += ["strengths", "preferences", "RulesOut", ".next", "SystemO.refuted ", "(.some "]
    return {word for word in words if word in own}


@needs_lean
@pytest.mark.slow
def test_seeded_random_bases():
    """All are exported. Lean checks those that add to what it has seen, and every twelfth."""
    seen, chosen = Counter(), []
    for number, text in enumerate(map(as_lean, random_certificates(range(12)))):
        if not number % 12 or any(seen[word] < 2 for word in features(text)):
            seen.update(features(text))
            chosen.append(text)
    assert len(seen) == 16, seen
    assert_accepted(chosen)


STEPS = [
    "1. a & b => c PREMISE\n2. b & (a & true) & b => !!c | d RW 1",
    "1. a => b & c & d PREMISE\n2. d & a & b => c VCM 1",
    "1. a => b PREMISE\n2. !c & a => false PREMISE\n3. a => c & b WAND 2, 1",
    "1. a => b PREMISE\n2. a & (c | d) => false PREMISE\n3. a => b & !(d | c) WAND 1, 2",
    "1. a => b PREMISE\n2. b & a => c PREMISE\n3. a => c CC 2, 1",
    "1. a => b PREMISE\n2. a => c PREMISE\n3. c & a => b CM 1, 2",
    "1. (a | b) <-> (c & d) => (b | a) <-> !!(d & c) REF",
    "1. a & b => c PREMISE\n2. a & !b => c PREMISE\n3. a => x PREMISE\n"
    "4. a & b | a & !b => c XOR 1, 2\n5. a => c LLE 4\n6. a => x & c AND 5, 3",
    "1. x => y PREMISE\n2. a => b <= 0.1 PREMISE\n3. a => !b | c >= 0.9 RW 2",
    "1. number age PREMISE\n2. age > 70 => (age >= 65) SUP 1",
    "1. a xor b xor c xor d xor e => e xor d xor c xor b xor a SUP",
]


@needs_lean
@pytest.mark.slow
def test_typed_steps_names_and_large_formulas():
    texts = list(map(amplia.export_lean, STEPS))
    texts.append(amplia.export_lean("not entailed: b => a\nrank 0: b", BARE))
    texts.append(amplia.export_lean("1. !b & a => false PREMISE", amplia.parse("a -> b")))

    names = ["theorem", "fun", "by", "Type", "base", "base'", "claim", "P", "step1", "_", "Rat"]
    names += ["_root_", "date", "птица", "鳥", "a.b", "a»b", "a>>b", "«", "-/ #exit", "/- x", "--"]
    names += ["eq_1", "true ", "and", "some", "Amplia", "hue = red", "4 legs", "a\\b", "x✝"]
    lines = [f'"{a}": "{a}" => "{b}" >= 0.999' for a, b in pairwise(names)]
    kb = amplia.parse(
        "\n".join([*lines, 'hue in {red, "»"}', "number List", "hue = red => (List > 1)"])
    )
    texts += map(as_lean, verdicts(kb, ['"theorem" => "fun"']) + intervals(kb, ['"by" => "Type"']))

    deep = "a"
    for level in range(300):
        deep = f"(b {'&|'[level % 2]} !{deep})"
    wide = " & ".join(f"x{n}" for n in range(60))
    kb = amplia.parse(f"c => {deep} >= 0.9\nc => {wide} >= 0.9")
    texts += map(as_lean, verdicts(kb, [f"c => {deep} | d", "c => x59 & x0"], ["p"]))
    texts += map(as_lean, verdicts(amplia.parse(pigeonhole(3)), ["hard => false"], ["z"]))
    texts += map(as_lean, verdicts(amplia.KnowledgeBase([]), ["a => a", "a => b"]))
    with settings(REFUTED):
        kb = amplia.parse("!a => b\n!a => !c")
        texts += map(as_lean, verdicts(kb, ["!a => b & !c & !a & !c & b"], ["qc"]))
    assert_accepted(texts)


@pytest.mark.slow
def test_no_name_of_a_user_can_hide_one_that_the_proof_uses():
    syntax = {
        "def",
        "theorem",
        "noncomputable",
        "by",
        "decide",
        "kernel",
        "print",
        "axioms",
        "Prop",
    }
    syntax |= {"strengths", "preferences"}
    used = set()
    for certificate in random_certificates(range(2)):
        own = re.sub("«.*?»|--.*|0x[0-9a-f]+", "", own_part(as_lean(certificate)))
        used.update(re.findall(r"(?<![.\w])[A-Za-z_]\w*", own))
    assert len(used) > 30 and {name for name in used if not RESERVED.fullmatch(name)} <= syntax
