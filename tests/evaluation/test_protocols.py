import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted_pair, true_dictionary

import lexanchor
from lexanchor import Alignment, InputError, Vectors
from lexanchor.core.verdicts import Verdicts


def tied_model(seed, sources=30, targets=200):
    """Four of eight coordinates are ±1/2, so cosines are exact multiples of 1/4, and most of them are tied."""
    rng = np.random.default_rng(seed)
    x, z = (
        rng.permuted(np.tile([0.5] * 4 + [0] * 4, (count, 1)), axis=1) * rng.choice([-1, 1], (count, 8))
        for count in (sources, targets)
    )
    return Alignment(Vectors([f"s{i}" for i in range(sources)], x), Vectors([f"t{i}" for i in range(targets)], 4 * z))


def direct_ranks(model, pairs, csls=False):
    x, z = (side.matrix / np.linalg.norm(side.matrix, axis=1, keepdims=True) for side in model.sides())
    scores = (x @ z.T).astype(np.float64)
    if csls:
        scores = 2 * scores - np.sort(scores, axis=0)[-10:].mean(axis=0)
    return np.array([np.argsort(-scores[i], kind="stable").tolist().index(j) + 1 for i, j in pairs])


@given(st.integers(0, 1000), st.sets(st.tuples(st.integers(0, 34), st.integers(0, 220)), max_size=80))
def test_xling_equals_numpy_with_repeated_words_and_ties(seed, pairs):
    model, pairs = tied_model(seed), sorted({*pairs, (0, 0), (0, 199), (1, 199)})
    usable = [(i, j) for i, j in pairs if i < 30 and j < 200]
    ranks = direct_ranks(model, usable)
    result = lexanchor.evaluate(model, [(f"s{i}", f"t{j}") for i, j in pairs], protocol="xling")
    assert [each.rank for each in result.predictions if each.covered] == ranks.tolist()
    expected = [np.mean(ranks <= 1), np.mean(ranks <= 5), np.mean(ranks <= 10), np.mean(1 / ranks)]
    assert [result.p_at_1, result.p_at_5, result.p_at_10, result.mrr] == pytest.approx(100 * np.array(expected))
    assert (result.words, result.pairs) == (len({i for i, _ in pairs}), len(pairs))
    assert result.coverage == pytest.approx(100 * len(usable) / len(pairs))
    assert result.signature.startswith("protocol:xling|retrieval:cosine|")


@pytest.mark.parametrize("reverse", [False, True])
def test_xling_by_csls_equals_numpy(reverse):
    model = Alignment(*planted_pair(200, shared=0))
    seen = Alignment(*model.sides(reverse))
    pairs = [(i % 20, 7 * i % 200) for i in range(60)]
    gold = [(seen.source.words[i], seen.target.words[j]) for i, j in pairs]
    result = lexanchor.evaluate(model, gold, protocol="xling", retrieval="csls", reverse=reverse)
    assert [each.rank for each in result.predictions] == direct_ranks(seen, pairs, csls=True).tolist()


def test_xling_follows_the_reranker_and_verdicts_to_any_depth():
    source, target = planted_pair(shared=0)
    model = lexanchor.map_vectors(source, target, dictionary=true_dictionary(source, target, range(99)), rerank=True)
    model = replace(model, verdicts=Verdicts([("s300", "t5")], [("s300", "t300"), ("s300", "t9")], kept=True))
    order = [each.word for each in lexanchor.translate(model, ["s300"], 400)[0].candidates]
    gold = [("s300", word) for word in target.words]
    with pytest.warns(lexanchor.InputWarning, match="overlap"):
        result = lexanchor.evaluate(model, gold, protocol="xling", retrieval="rerank")
        assert "retrieval:cosine" in lexanchor.evaluate(model, gold, protocol="xling").signature
    ranks = {each.gold[0]: each.rank for each in result.predictions}
    assert ranks == {"t300": None, "t9": None} | {word: rank for rank, word in enumerate(order, 1)}


GOLD = [("perro", "dog"), ("perro", "hound"), ("gato", "cat"), ("pan", "bread"), ("taxi", "taxi")]
LISTS = {"perro": ["dog", "cat", "hound"], "Gato": ["dog", "Cat"], "pan": ["pan"]}


def test_ranked_lists_under_both_protocols():
    muse, xling = (lexanchor.evaluate(LISTS, GOLD, protocol=name) for name in ("muse", "xling"))
    assert (muse.p_at_1, muse.mrr, muse.p_at_1_strict, muse.p_at_1_copy) == pytest.approx((100 / 3, 50, 25, 50))
    assert (xling.p_at_1, xling.mrr, xling.coverage) == pytest.approx((25, 100 * (1 + 1 / 3 + 1 / 2) / 4, 80))
    assert lexanchor.evaluate({"pan": ["pan", "bread"]}, GOLD, no_identical=True).p_at_1 == 100
    assert lexanchor.evaluate({"perro": "dogs"}, GOLD, lemmatize_output=True, language="en").p_at_1 == 100


@pytest.mark.parametrize(
    "text",
    [
        "perro\tdog\nperro\tcat\nperro\thound\ngato\tdog\ngato\tcat\npan\tpan\n",
        "perro dog cat hound\ngato dog cat\npan pan\n",
        "\ufeffperro,dog,cat,hound\r\ngato,dog,cat,\r\npan,pan,,\r\n",
        "perro\tcat\t0.5\nperro\tdog\t0.9\ngato\tdog\t0.3\nperro\thound\t-1\ngato\tcat\t0.2\npan\tpan\t1\ntaxi\t\t\n",
        "perro\tdog\t1\nperro\tcat\t2\nperro\thound\t3\ngato\tdog\t1\ngato\tcat\t2\npan\tpan\t1\n",
        "perro dog .9 cat .5 hound .1\ngato dog .3 cat .2\npan pan 1\n",
        "Word;Rank;Translation\nperro;3;hound\nperro;2;cat\nperro;1;dog\ngato;2;cat\ngato;1;dog\npan;1;pan\n",
        "source,target,prediction\nperro,x,dog\nperro,x,cat\nperro,x,hound\ngato,x,dog\ngato,x,cat\npan,x,pan\n",
        "perro\tdog\t3\nperro\tcat\t2\nperro\thound\t1\ngato\tdog\t2\ngato\tcat\t1\npan\tpan\t1\tkept\n"
        "taxi\ttaxi\t1\tguess by spelling\n",
        "word,translation,distance\nperro,cat,2\nperro,dog,1\nperro,hound,3\ngato,cat,2\ngato,dog,1\npan,pan,0\n",
        "source,target,top1,top2,top3\nperro,x,dog,cat,hound\ngato,x,dog,cat,\npan,x,pan,,\n",
        "Run 3\n# date:\ttoday\nword\ttarget\tscore\n"
        + "".join(f"{word}\t{each}\t{-at}\n" for word in LISTS for at, each in enumerate(LISTS[word])),
        "src,tgt,pred\nperro,x,dog\nperro,x,cat\nperro,x,hound\ngato,x,dog\ngato,x,cat\npan,x,pan\n",
        "word\tcandidates\n" + "".join(f"{word}\t{listed}\n" for word, listed in LISTS.items()),
        "word\ttranslations\n" + "".join(f"{word}\t{np.array(listed)}\n" for word, listed in LISTS.items()),
        json.dumps({**LISTS, "word": ["a"], "target": ["b"]}),
        json.dumps(LISTS, indent=2),
        "\n".join(json.dumps({word: [[each, 0.5] for each in listed]}) for word, listed in LISTS.items()),
        json.dumps([{"source": word, "candidates": listed} for word, listed in LISTS.items()], indent=2),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_layouts_of_ranked_lists_give_one_result(text, encoding, tmp_path):
    (tmp_path / "lists").write_text(text if encoding == "utf-8" else text.lstrip("\ufeff"), encoding)
    found, expected = (lexanchor.evaluate(each, GOLD, protocol="xling") for each in (tmp_path / "lists", LISTS))
    assert found == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2\nperro 0.1 0.2\ngato 0.3 0.4\n", "give the source's file and the target's"),
        ("perro\tdog\t0.1\nperro\tcat\t0.5\n", "third column rises"),
        ("perro\tdog, cat\ngato\tdog, cat\n", "several candidates in one cell"),
        ("perro\tdog cat hound\ngato\tdog cat fox\n", "several candidates in one cell"),
        ("word\tcandidates\nperro\tdog, cat\ngato\tdog, cat\n", "several candidates in one cell"),
        ("perro\tdog|cat\ngato\tdog|cat\n", "several candidates in one cell"),
        ("perro\tdog:0.9\tcat:0.5\ngato\tdog:0.9\tcat:0.5\n", "scores with them"),
        ("word\tcandidates\nperro\t['dog', 'ca\n", "not a whole list"),
        ('{"perro": ["dog"', "not valid JSON"),
        ('{"perro": [1, 2]}', "must be strings"),
        ("dog\tperro\ncat\tgato\n", "other way round"),
        ("", "empty"),
    ],
)
def test_ambiguous_lists_are_refused(text, message, tmp_path):
    (tmp_path / "lists").write_text(text)
    with pytest.raises(InputError, match=message):
        lexanchor.evaluate(tmp_path / "lists", GOLD)


@pytest.mark.parametrize(
    ("system", "options", "message"),
    [
        (LISTS, {"reverse": True}, "one direction"),
        (LISTS, {"protocol": "xling", "no_identical": True}, "ranks every word as it is"),
        (LISTS, {"protocol": "bucc"}, "muse, xling"),
        ({"perro": {"dog", "cat"}}, {}, "no order"),
        (np.eye(3), {}, "not ndarray. Ranked lists are"),
    ],
)
def test_what_does_not_apply_is_refused(system, options, message):
    with pytest.raises(InputError, match=message):
        lexanchor.evaluate(system, GOLD, **options)


def test_compare_minds_the_protocol(cli, tmp_path):
    other = {"perro": ["cat"], "gato": ["cat"], "pan": ["bread"]}
    paths = {name: tmp_path / f"{name}.tsv" for name in ("muse", "xling")}
    for name, path in paths.items():
        lexanchor.evaluate(LISTS, GOLD, protocol=name).write_predictions(path)
    assert "cannot be compared" in cli("compare", *paths.values()).stderr
    by_pairs = lexanchor.compare(paths["xling"], other, gold=GOLD)
    assert (by_pairs.a, by_pairs.b, by_pairs.words, by_pairs.over) == (20, 40, 5, "pairs")
    assert by_pairs.signature.startswith("protocol:xling|")
    (tmp_path / "other.json").write_text(json.dumps(other))
    (tmp_path / "gold.txt").write_text("".join(f"{left} {right}\n" for left, right in GOLD))
    arguments = ("compare", paths["muse"], tmp_path / "other.json", "--json")
    assert "give --gold" in cli(*arguments).stderr
    by_words = json.loads(cli(*arguments, "--gold", tmp_path / "gold.txt").stdout)
    assert (by_words["a"], by_words["b"], by_words["protocol"]) == (25, 50, "muse")
