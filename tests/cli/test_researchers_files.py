import json
import shlex

import pytest
from noisy import made_up_words, noisy_model
from planted import planted_pair, true_dictionary

import lexanchor


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Vectors as they were trained (x, z) and aligned (a, b), with a seed and a test."""
    monkeypatch.chdir(tmp_path)
    source, target = planted_pair()
    seed, test = (true_dictionary(source, target, rows) for rows in (range(60, 200), range(200, 400)))
    aligned = lexanchor.map_vectors(source, target, dictionary=seed).aligned()
    for name, vectors in zip("xzab", (source, target, *aligned), strict=True):
        lexanchor.write_vectors(vectors, f"{name}.vec")
    for name, dictionary in (("seed.txt", seed), ("test.txt", test)):
        (tmp_path / name).write_text("".join(f"{left} {right}\n" for left, right in dictionary.pairs))


def p_at_1(cli, *arguments):
    return json.loads(cli("evaluate", *arguments, "test.txt", "--json").stdout)["p_at_1"]


def test_two_aligned_files_stand_for_a_model(cli):
    assert p_at_1(cli, "a.vec", "b.vec") == 100
    assert cli("translate", "a.vec", "b.vec", "s300").stdout.startswith("s300\tt300\t")
    assert cli("lexicon", "a.vec", "b.vec", "-o", "lexicon.xlsx", "-k", 2).status == 0
    assert cli("rerank", "a.vec", "b.vec", "-o", "model", "--tgt-lang", "en").status == 0
    assert lexanchor.load("model").target.text.language == "en"
    assert "reranker stays behind" in cli("export", "model", "-o", "out").stderr
    assert "stays behind" not in cli("export", "model", "c.vec", "d.bin.gz", "--space", "reranked").stderr
    assert min(p_at_1(cli, *each) for each in (["lexicon.xlsx"], ["model"], ["out"], ["c.vec", "d.bin.gz"])) > 98


def test_files_that_are_not_aligned_say_so(cli):
    outcome = cli("translate", "x.vec", "z.vec", "s300")
    assert "align them with lexanchor map" in outcome.stderr and outcome.stdout.endswith("failed model\n")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("translate a.vec s300", "two aligned vector files"),
        ("translate a.vec missing.vec s300", "missing.vec"),
        ("evaluate a.vec test.txt", "give the source's file and the target's"),
        ("evaluate a.vec b.vec test.txt --predictions b.vec --overwrite", "part of the input"),
        ("lexicon a.vec -o out.tsv", "two aligned vector files"),
        ("map x.vec z.vec -o model --encoder LaBSE", "needs --method encoder"),
    ],
)
def test_slips_get_a_remedy(cli, command, message):
    outcome = cli(*command.split())
    assert outcome.status and message in outcome.stderr


def test_translate_prints_json_that_evaluate_reads(cli, tmp_path):
    printed = cli("translate", "a.vec", "b.vec", "s300", "nothing", "-k", 2, "--json").stdout
    records = [(each["word"], each["rank"], each["known"]) for each in json.loads(printed)]
    assert records == [("s300", 1, True), ("s300", 2, True), ("nothing", None, False)]
    (tmp_path / "lists.json").write_text(printed)
    assert p_at_1(cli, "lists.json") == 100


@pytest.mark.parametrize(
    ("theirs", "ours", "sides"),
    [
        ("map --supervised seed.txt x.vec z.vec c.vec d.vec --cuda", "vecmap --dictionary seed.txt\n", "c.vec d.vec"),
        ("--semi_supervised=seed.txt x.vec z.vec c.vec d.vec", "seed.txt --self-learning", "c.vec d.vec"),
        ("map x.vec z.vec -o out --identical --seed 3", "out --method vecmap --init identical --seed 3", "aligned"),
        ("map --unsupervised x.vec z.vec", "--method vecmap --init none", "aligned"),
        ("map --src_emb x.vec --tgt_emb z.vec --dico_train seed.txt --cuda False", "--method muse --dict", "aligned"),
        ("map x.vec z.vec --dico_train identical_char --n_refinement 1", "identical --set refinements=1", "aligned"),
        ("map --orthogonal -d seed.txt x.vec z.vec c.vec d.vec", "procrustes --dictionary seed.txt", "c.vec d.vec"),
        ("map x.vec z.vec --dico_train seed.txt --max_vocab -1", "--dictionary seed.txt\n", "aligned"),
        ("evaluate a.vec b.vec -d test.txt --retrieval nn", "test.txt --retrieval cosine", "a.vec b.vec"),
    ],
)
def test_vecmaps_and_muses_flags_are_answered_with_commands_that_work(cli, theirs, ours, sides):
    outcome = cli(*theirs.split())
    assert outcome.status == 2 and ours in outcome.stderr
    for line in outcome.stderr.splitlines():
        if line.startswith("    lexanchor "):
            assert cli(*shlex.split(line)[1:]).status == 0
    assert p_at_1(cli, *sides.split()) > 95


def test_muses_default_lists_are_named(cli):
    line = "map --src_lang de --tgt_lang fr --src_emb x.vec --tgt_emb z.vec --dico_train default --dico_eval default"
    answer = cli(*line.split()).stderr
    assert "dictionaries/de-fr.0-5000.txt" in answer and "dictionaries/de-fr.5000-6500.txt" in answer


def test_folded_vectors_keep_most_of_the_rerankers_gain():
    model, gold = noisy_model(made_up_words(2))
    model = lexanchor.fit_reranker(model, evidence=[KnowsTheAnswer()])
    plain, folded = (
        lexanchor.evaluate(lexanchor.Alignment(*model.aligned(space)), gold, retrieval="cosine").p_at_1
        for space in ("retrieval", "reranked")
    )
    gain = lexanchor.evaluate(model, gold).p_at_1 - plain
    assert gain > 10 and folded - plain > 0.8 * gain


class KnowsTheAnswer:
    name, proposals = "answer", ()

    def prepare(self, source, target, run):
        return self

    def columns(self, pairs, dictionary):
        return {"right": pairs[:, 0] == pairs[:, 1]}
