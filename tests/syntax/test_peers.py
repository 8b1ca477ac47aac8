"""Other tools' files: telling them apart, reading them as those tools do, and writing them."""

import warnings

import pytest

import amplia


@pytest.mark.parametrize(
    ("text", "syntax", "clean"),
    [
        ("7 ~> 8\n9 ~> !8", "klm", '"7" => "8"\n"9" => !"8"'),
        ("6.1 ~> 6\n6 ~> 40", "klm", '"6.1" => "6"\n"6" => "40"'),
        ("dev ~> c# # so\np' ~> c++ // so", "klm", 'dev => "c#"\n"p\'" => "c++"'),
        ("c# ~> a//b", "klm", '"c#" => "a//b"'),
        ("whale -> mammal\nmammal ~> walks", "klm", "whale -> mammal\nmammal => walks"),
        ("rain || snow\n!rain || wet", "klm", "true -> rain | snow\ntrue -> !rain | wet"),
        ("(wet|rain)\n(rain)", "tweety", "rain => wet\ntrue => rain"),
        ("(rain)\n(wet|rain)", "tweety", "true => rain\nrain => wet"),
        ("(c#|6.1)", "tweety", '"6.1" => "c#"'),
        ("(hot | dry -> fire)\nfire => alarm", "kb", "hot | dry -> fire\nfire => alarm"),
        ("a => b# not a ~> c", "kb", "a => b"),
        ('["1~>0","2~>!0","(3=>2)"]', "klm", '"1" => "0"\n"2" => !"0"\n"3" -> "2"'),
        ('[\n  "a => b",\n  "b => c"\n]', "klm", "a -> b\nb -> c"),
        (
            "signature\nrain, wet\nconditionals\nk{ (wet|rain)[0.9], (rain)[3/10], (!rain) }",
            "cl",
            "P(wet | rain) = 0.9\nP(rain) = 0.3\ntrue => !rain",
        ),
        (
            "signature sky{clear,grey} a b conditionals k{(not a and b=true or a*b+b|sky=grey)}",
            "cl",
            "sky = grey => !a & b | a & b | b\nsky in {clear, grey}",
        ),
        ("(not|and,or),(or;not|not)", "cl", '"and" & "or" => "not"\n"not" => "or" | "not"'),
        (
            "0.2 <= P(a) ≤ 40%\n1 >= P(b | a) >= 1/2\n.1 <= P(c)",
            "kb",
            "P(a) in [0.2, 0.4]\nP(b | a) >= 0.5\nP(c) >= 0.1",
        ),
        ("conditionals in {a}", "kb", '"conditionals" in {a}'),
        ("(Signature|a),(b|a)", "cl", "a => Signature\na => b"),
        (
            "signature\nSignature,Conditionals\nconditionals\nk{(Signature|Conditionals)}",
            "cl",
            "Conditionals => Signature",
        ),
    ],
)
def test_a_file_is_read_as_its_tool_reads_it(text, syntax, clean):
    kb = amplia.parse(text)
    assert (kb.syntax, kb) == (syntax, amplia.parse(clean))
    assert kb == amplia.parse(text, syntax=syntax)


def test_statements_know_their_lines():
    for text in ("\n(a|b),\n\n(c|d)", "\na ~> b\n# so\nc => d", "\n(a|b)\n\n(c|d)"):
        assert [each.line for each in amplia.parse(text).statements] == [2, 4]


@pytest.mark.parametrize(
    ("base", "queries"),
    [
        ("7 ~> 8\n9 ~> 7\n9 ~> !8", "9 ~> !8\n9 => !8\n(!8|9)"),
        ("6.1 ~> 6", "6.1 ~> 6\n(6|6.1)"),
        ("dev ~> c#\nc# ~> c++", "dev ~> c#\ndev => c# # so\n(c#|dev)\nc# && dev ~> c++"),
        ("(wet|rain)\n(rain)", "(wet|rain)\n(wet)"),
        ("dev => c", "dev => c# so\ndev && dev ~> c#so"),
    ],
)
def test_a_query_may_use_the_names_of_its_base(base, queries):
    kb = amplia.parse(base)
    for query in (*queries.split("\n"), *amplia.parse_queries(queries)):
        assert kb.ask(query, "z").entailed and not kb.query(query).notes


def test_an_infocf_query_keeps_its_text():
    queries = amplia.parse_queries("(f ; w | b),\n(!f| // so\n p)")
    assert list(map(str, queries)) == ["(f ; w | b)", "(!f|p)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(b <=> c <=> d|a)", "a chain of <=> needs brackets"),
        ("(f|b,x),\n/* old\n(!f|p)", "the comment has no closing"),
        ("a -> b\nb => c\nc ~> d", "ambiguous.*--syntax"),
        ("a && b => c", "write & for 'and'.*--syntax klm"),
        ("a ~> b# so", "a comment needs a space"),
        ("Animal = {a,b}\n\ntype(bird(Animal))\n(bird(a))[1]", ":3:1: this base is relational"),
        ("(flies(X)|bird(X))[0.9]", "this base is relational"),
        ("signature\nAnimal={a,b}\nbird(Animal)\nconditionals\n", "this base is relational"),
        ("signature sky{clear,grey} conditionals k{(sky)}", "sky is an attribute"),
        ("signature sky{clear,grey} conditionals k{(sky=gray)}", "nearest is 'grey'"),
        ("signature sky conditionals k{(sky=grey)}", "gives sky no values"),
        ('["a~>b",\n "b~>"]', ":2:6: expected"),
        ("0.4 <= P(a) <= 0.2", "reversed"),
        ("0.2 <= P(a) >= 0.4", ":1:13: the signs must point one way"),
        ("0.2 < P(a) < 0.4", "is written <="),
        ("s1: 0.2 <= P(a or b xor c | d) <= 0.4 ; True", "add brackets"),
    ],
)
def test_what_its_tool_might_read_otherwise_is_refused(text, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.parse(text)


def test_a_file_of_shared_arrows_needs_its_syntax_named(tmp_path):
    def load(name, text="oak => tree\ntree => plant", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return amplia.load(tmp_path / name, **options)

    for name in ("trees.txt", "trees"):
        with pytest.raises(amplia.InputError, match=r":1:5: the file is ambiguous.*--syntax"):
            load(name)
    assert load("trees.txt", syntax="klm").ask("oak ~> plant").entailed
    assert not load("trees.txt", syntax="kb").ask("oak ~> plant").entailed
    assert load("trees.kb").syntax == load("TREES.KB").syntax == "kb"
    for text in ("a => b >= 0.9", "x: a => b", "a => b\nb -> c", "a => b | c", "a => not b"):
        assert load("trees.txt", text).syntax == "kb"
    with pytest.raises(amplia.InputError, match="no syntax 'xml'"):
        load("trees.txt", syntax="xml")


def converted(text, syntax):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return amplia.parse(text).convert(syntax), " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("text", "syntax", "part", "note"),
    [
        ("!!a => !!!c", "tweety", "(!c|a)\n", ""),
        ("!!a => !(!c)", "klm", "a ~> c\n", ""),
        ("!!a => Signature", "cl", "(Signature|a)", ""),
        ("a => b xor c", "tweety", "(!(b <=> c)|a)", ""),
        ('"6.1" => "c#"', "klm", "6.1 ~> c#", ""),
        ("p => f [0.01]", "tweety", "(f|p)[0.01]", ""),
        ("P(b) = 0.2", "tweety", "(b|+)[0.2]", "does not mark base rates"),
        ("p -> b\nb => f", "cl", "(Bottom|p,!b)", "weakly=True"),
        ("a => b\na => !b", "cl", "(!b|a)", "weakly=True"),
        ("p => !(c & h)", "klm", "p ~> !(c && h)", "DEE tool drops brackets"),
    ],
)
def test_what_is_written(text, syntax, part, note):
    written, notes = converted(text, syntax)
    assert part in written and note in notes and bool(note) == bool(notes)


@pytest.mark.parametrize(
    ("text", "syntax", "cause"),
    [
        ("p -> b\nb => f", "tweety", "no strict statements"),
        ("a => b\na => !b", "tweety", "inconsistent"),
        ("a => false", "tweety", "inconsistent"),
        ("true => true", "cl", "needs an atom"),
        ("", "cl", "needs an atom"),
        ("p => f <= 0.1", "cl", "no probabilities"),
        ("p => f <= 0.1", "klm", "no probabilities"),
        ("p => f [$major]", "klm", "from a table"),
        ("p => f [$major]", "tweety", "from a table"),
        ("number t\na => b", "cl", "attributes"),
        ('"#a" => b', "klm", "#a"),
    ],
)
def test_what_the_target_would_misread_is_refused(text, syntax, cause):
    with pytest.raises(amplia.InputError, match=cause):
        converted(text, syntax)


def test_nameless_text_is_refused_where_a_cape_town_query_depends_on_its_syntax():
    text = "oak => tree\ntree => plant"
    for kb in (amplia.parse(text), amplia.parse(text + "\nx => y").without("3")):
        with pytest.raises(amplia.InputError, match=r"<text>:1:5: the base is ambiguous"):
            kb.ask("oak ~> plant")
        assert kb.ask("oak ~> tree") and not kb.ask("tree ~> oak") and not kb.ask("oak => plant")
    for options in ({"syntax": "kb"}, {"name": "trees.kb"}):
        assert not amplia.parse(text, **options).ask("oak ~> plant")
    assert not amplia.parse(text + "\noak => tall >= 0.9").ask("oak ~> plant")
    with pytest.raises(amplia.InputError, match=r"trees\.txt:1:5: the file is ambiguous"):
        amplia.parse(text, name="trees.txt")


def test_a_credal_network_is_read_without_its_independences():
    text = "s1: 0.2 <= P(rain) <= 0.4\ns2: 0.7 <= P(wet | rain) <= 0.9"
    for more, name in [("", None), (" ; True", "rain.kb"), ("\nP(a) = 1", "rain.lcn")]:
        with pytest.warns(amplia.AmpliaWarning, match="independences are not assumed"):
            found = amplia.parse(text + more, name=name).bounds("P(wet)")
        assert (float(found.lower), float(found.upper)) == (0.14, 0.98)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        amplia.parse(text, name="rain.kb")
