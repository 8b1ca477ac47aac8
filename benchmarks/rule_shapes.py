"""Rule bases as people keep them. Each function gives the lines of a base, and a query."""

import random

Shape = tuple[list[str], str]
OUTCOMES = "allow", "deny", "review"
ATTRIBUTES, VALUES = 12, 5


def policy_rules(size: int, seed: int) -> list[tuple[dict[int, int], int | None, str]]:
    """Tests of attributes, a least amount and an outcome. A third are exceptions to others."""
    lot = random.Random(seed)
    rules: list[tuple[dict[int, int], int | None, str]] = []
    for number in range(size):
        tests, _, usual = lot.choice(rules) if number % 3 == 2 else ({}, None, "deny")
        untested = [each for each in range(ATTRIBUTES) if each not in tests]
        more = {each: lot.randrange(VALUES) for each in lot.sample(untested, 1 if tests else 3)}
        outcome = lot.choice([each for each in OUTCOMES if each != usual])
        rules.append(
            (tests | more, 100 * lot.randrange(1, 20) if number % 4 == 1 else None, outcome)
        )
    return rules


def policy(size: int, seed: int = 2) -> Shape:
    values = ", ".join(f"v{each}" for each in range(VALUES))
    lines = [f"a{each} in {{{values}}}" for each in range(ATTRIBUTES)]
    lines += ["number amount", f"decision in {{{', '.join(OUTCOMES)}}}"]
    lines.append("true => decision = deny >= 0.6")
    for tests, amount, outcome in policy_rules(size, seed):
        parts = [f"a{each} = v{value}" for each, value in tests.items()]
        parts += [f"amount >= {amount}"] if amount else []
        lines.append(f"{' & '.join(parts)} => decision = {outcome} >= 0.9")
    return lines, lines[-1].removesuffix(" >= 0.9")


def tariff(size: int) -> Shape:
    """Bands of one number."""
    lines = ["number income", f"band in {{{', '.join(f'b{i}' for i in range(size))}}}"]
    rule = "income >= {} & income < {} => band = b{} >= 0.95"
    lines += [rule.format(100 * i, 100 * (i + 1), i) for i in range(size)]
    return lines, f"income = {100 * (size // 2) + 7} => band = b{size // 2}"


def grid(size: int) -> Shape:
    """About so many cells in a square. Each normally wets the next to the right and below."""
    side = round(size**0.5)
    cells = [(row, column) for row in range(side) for column in range(side)]
    lines = [f"w{r}_{c} => w{r + 1}_{c} >= 0.99" for r, c in cells if r + 1 < side]
    lines += [f"w{r}_{c} => w{r}_{c + 1} >= 0.99" for r, c in cells if c + 1 < side]
    return lines, f"w0_0 => w{side - 1}_{side - 1}"


def heirs(size: int, seed: int = 1) -> Shape:
    """Classes with one or two parents. Each fifth overrides a property of one."""
    lot, lines, parents = random.Random(seed), ["c0 => f0 >= 0.95"], [0]
    for heir in range(1, size):
        count = lot.choice([1, 2, 2])
        parents = sorted({lot.randrange(heir // 4, heir // 2 + 1) for _ in range(count)})
        lines += [*(f"c{heir} -> c{each}" for each in parents), f"c{heir} => f{heir} >= 0.95"]
        lines += [f"c{heir} => !f{parents[0]} >= 0.95"] * (heir % 5 == 4)
    return lines, f"c{size - 1} => f{parents[-1]}"


def diagnosis(size: int, seed: int = 5) -> Shape:
    """Diseases with four symptoms each, among as many that are normally absent."""
    lot = random.Random(seed)
    signs = [(disease, sign) for disease in range(size) for sign in lot.sample(range(size), 4)]
    lines = [f"true => !s{sign} >= 0.9" for sign in range(size)]
    lines += [f"d{disease} => s{sign} >= 0.8" for disease, sign in signs]
    return lines, f"d0 & d1 => s{signs[0][1]}"
