"""Printing and converting bases, and the parser against lark's own."""

import re

import pytest
from cases import Case
from lark import Tree, UnexpectedInput

import amplia
from amplia.grammar.compiler import lark_parser, tables_text
from amplia.grammar.parser import Parser, Source
from amplia.grammar.table import TABLES, local_name


@pytest.mark.parametrize("seed", range(25))
def test_printing_and_converting_keep_the_base(seed):
    case = Case(seed, atoms=4, premises=6)
    assert amplia.parse(str(case.kb)) == case.kb
    plain = amplia.parse(re.sub(" >= .*", "", case.text))
    queries = [text for text, _ in case.queries(6)]
    for syntax in ("cl", "klm", "tweety"):
        copy = amplia.parse(plain.convert(syntax))
        assert (copy.syntax, copy.ranks) == (syntax, plain.ranks)
        verdicts = [[a.entailed for a in kb.ask_all(queries)] for kb in (plain, copy)]
        assert verdicts[0] == verdicts[1]


@pytest.mark.parametrize(
    "text",
    [
        '"my rule": "and" => "2nd" & "a--b" [1/3]\n1.a: a => b [0, 0.5]\n1: a => b [1]',
        "a => b >= 1e-200\na => b >= 1e-200/3\na => b >= 0." + "9" * 198,
        "(a -> b) -> c\n(a <-> b) <-> c\na => !!(b & c)\na => false",
        "",
    ],
)
def test_awkward_bases_read_back(text):
    assert amplia.parse(str(amplia.parse(text))) == amplia.parse(text)


def test_point_values_go_to_tweety():
    assert amplia.parse("a & b => c [9/10]").convert("tweety") == "(c|a && b)[0.9]\n"


@pytest.mark.parametrize(
    ("text", "syntax", "cause"),
    [
        ("a => b >= 0.9", "cl", "no probabilities"),
        ("a => b [0.9]", "klm", "no probabilities"),
        ("a => b >= 0.9", "tweety", "no bounds"),
        ("a => b [1/3]", "tweety", "no fractions"),
        ("a => b [0.9]\na => c", "tweety", "every line"),
        ("a -> b", "klm", "needs a default"),
        ("größe => b", "cl", "größe"),
        ("Top => b", "cl", "Top"),
        ('"a b" => c', "klm", "a b"),
        ("(a|A)", "kb", "cannot tell"),
        (" <-> ".join(f"x{i}" for i in range(60)), "cl", "too much"),
        ("a => b", "xml", "no syntax"),
    ],
)
def test_what_a_syntax_cannot_express_is_refused(text, syntax, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.parse(text).convert(syntax)


class TreeParser(Parser):
    """Builds what lark builds, with any grammar."""

    def __init__(self, grammar, start, text):
        self.grammar, self.start_rule, self.descriptions = grammar, start, {}
        super().__init__(Source.of(text, "<text>"))

    def __getattr__(self, rule):
        return lambda *parts: (rule, [self.tokens[p] if isinstance(p, int) else p for p in parts])


def plain(tree):
    if isinstance(tree, Tree):
        return local_name(tree.data), list(map(plain, tree.children))
    return str(tree)


@pytest.mark.parametrize("seed", range(5))
def test_the_table_driver_agrees_with_lark(seed):
    case = Case(seed, atoms=4, premises=3)
    bare = amplia.parse(re.sub(" >= .*", "", case.text))
    texts = {
        ("kb", "start"): case.text + "\nl: NOT a and nothing => b [0.5] # so",
        ("infocf", "start"): bare.convert("cl"),
        ("tweety", "tweety"): bare.convert("tweety"),
        ("tweety", "klm"): bare.convert("klm"),
        ("derivation", "start"): "system: P\n1. a => b >= 0.9 PREMISE x\n2. a => b and c AND 1, 1",
    }
    for (grammar, start), whole in texts.items():
        parser = lark_parser(grammar, start)
        cuts = [case.random.randrange(len(whole)) for _ in range(20)]
        for text in [whole, *(whole[:cut] + whole[cut + 1 :] for cut in cuts)]:
            try:
                expected = plain(parser.parse(Source.of(text, "").text))
            except UnexpectedInput:
                assert text is not whole
                with pytest.raises(amplia.InputError):
                    TreeParser(grammar, start, text).parse()
            else:
                assert TreeParser(grammar, start, text).parse() == expected


def test_the_stored_tables_are_those_of_the_grammars():
    is_current = TABLES.read_text(encoding="utf-8") == tables_text()
    assert is_current, "run make tables"
