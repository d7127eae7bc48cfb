"""P@1 with CSLS of each mapping system on the Spanish and English vectors, beside that of its authors' program.

As for the authors' figures, one map is fitted from Spanish to English and scored in both directions.
"""

import argparse
import time
import warnings
from pathlib import Path

import lexanchor

# Name: arguments of map_vectors, whether it takes the training dictionary, and the authors' es-en and en-es P@1.
SYSTEMS = {
    "procrustes": ({"method": "procrustes"}, True, None),
    "vecmap-supervised": ({"method": "vecmap"}, True, (65.70, 61.87)),
    "vecmap-semi-supervised": ({"method": "vecmap", "self_learning": True}, True, None),
    "vecmap-identical": ({"method": "vecmap", "init": "identical"}, False, (63.66, 59.03)),
    "vecmap-numerals": ({"method": "vecmap", "init": "numerals"}, False, None),
    "vecmap-unsupervised": ({"method": "vecmap", "init": "none"}, False, (63.59, 59.03)),
    "muse-supervised": ({"method": "muse"}, True, (58.03, 53.96)),
    "muse-identical": ({"method": "muse", "init": "identical"}, False, (57.48, 53.46)),
    "muse-adversarial": ({"method": "muse", "init": "none"}, False, None),
    "rcsls": ({"method": "rcsls"}, True, (57.09, 56.54)),
    "icp": ({"method": "icp"}, False, None),
}


def run(system, vectors, arguments):
    options, supervised, authors = SYSTEMS[system]
    dictionaries = arguments.data / "dictionaries"
    start = time.process_time()
    alignment = lexanchor.map_vectors(
        *vectors,
        dictionary=dictionaries / "es-en.0-5000.txt" if supervised else None,
        seed=arguments.seed,
        threads=arguments.threads,
        **options,
    )
    seconds = time.process_time() - start
    found = {name: alignment.settings[name] for name in ("attempts", "rate") if name in alignment.settings}
    print(
        f"{system}: {seconds:.1f} CPU s, distinctness {alignment.settings['dictionary_free_score']:.2f}",
        found or "",
    )
    for index, direction in enumerate(("es-en", "en-es")):
        gold = lexanchor.read_dictionary(dictionaries / f"{direction}.5000-6500.txt")
        result = lexanchor.evaluate(alignment, gold, reverse=direction == "en-es", retrieval="csls")
        peer = f", authors' program {authors[index]:.2f}" if authors else ""
        print(f"  {direction}: P@1 {result.p_at_1:.2f}, coverage {result.coverage:.2f}{peer}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--system", choices=SYSTEMS, action="append", help="May be repeated. Default: all.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", lexanchor.InputWarning)  # the dictionaries have words that the vectors lack
    vectors = [lexanchor.read_vectors(arguments.data / f"vectors/{code}.vec.xz") for code in ("es", "en")]
    for system in arguments.system or SYSTEMS:
        run(system, vectors, arguments)


if __name__ == "__main__":
    main()
