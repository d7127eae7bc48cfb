"""Every mapping method with 1,000 and 5,000 seed pairs: by CSLS, with the reranker, and with that folded in.

The seed is the first pairs of MUSE's Spanish-English training list. One map is fitted from Spanish to English and
scored in both directions. Methods that take no seed are run once.
"""

import argparse
import time
import warnings
from pathlib import Path

import lexanchor
from lexanchor.cli.map import parse_assignment

# Name: arguments of map_vectors, and whether it takes the seed.
SYSTEMS = {
    "procrustes": ({"method": "procrustes"}, True),
    "vecmap": ({"method": "vecmap"}, True),
    "contrastive": ({"method": "contrastive"}, True),
    "vecmap-self-learning": ({"method": "vecmap", "self_learning": True}, True),
    "muse": ({"method": "muse"}, True),
    "rcsls": ({"method": "rcsls"}, True),
    "vecmap-unsupervised": ({"method": "vecmap", "init": "none"}, False),
    "muse-adversarial": ({"method": "muse", "init": "none"}, False),
    "icp": ({"method": "icp"}, False),
    "encoder": ({"method": "encoder"}, False),
}


def scores(model, golds, retrieval):
    found = (lexanchor.evaluate(model, gold, reverse=bool(at), retrieval=retrieval) for at, gold in enumerate(golds))
    return ", ".join(f"{each.p_at_1:.1f}" for each in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--system", choices=SYSTEMS, action="append", help="May be repeated. Default: all.")
    parser.add_argument("--pairs", type=int, action="append", help="May be repeated. Default: 1000 and 5000.")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="As in lexanchor map.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", lexanchor.InputWarning)  # the dictionaries have words that the vectors lack
    vectors = [lexanchor.read_vectors(arguments.data / f"vectors/{code}.vec.xz") for code in ("es", "en")]
    train, *golds = (
        lexanchor.read_dictionary(arguments.data / f"dictionaries/{name}.txt")
        for name in ("es-en.0-5000", "es-en.5000-6500", "en-es.5000-6500")
    )
    settings = dict(map(parse_assignment, arguments.set))
    print("| System | Pairs | CSLS | Reranked | Folded, by cosine | CPU s to map | to rerank |")
    for system in arguments.system or SYSTEMS:
        options, seeded = SYSTEMS[system]
        for size in (arguments.pairs or (1000, 5000)) if seeded else (0,):
            start = time.process_time()
            mapped = lexanchor.map_vectors(
                *vectors, dictionary=train.pairs[:size], settings=settings, threads=1, **options
            )
            between = time.process_time()
            reranked = lexanchor.fit_reranker(mapped, threads=1)
            seconds = f"{between - start:.0f} | {time.process_time() - between:.0f}"
            folded = lexanchor.Alignment(*reranked.aligned("reranked"))
            cells = (scores(mapped, golds, "csls"), scores(reranked, golds, "rerank"), scores(folded, golds, "cosine"))
            print(f"| {system} | {size} | {' | '.join(cells)} | {seconds} |", flush=True)


if __name__ == "__main__":
    main()
