"""The orthographies, by language.

The letters follow CLDR's exemplar characters, the capitals Unicode's SpecialCasing.txt, and the look-alikes its
confusables.txt. A model stores the entry that it was trained with, so this table may change.
"""

import os
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.languages import language_keys, standard_code, writing_key_among
from lexanchor.core.orthography import Orthography, Replacements
from lexanchor.core.text_settings import TextSettings


def _pairs(old: str, new: str) -> Replacements:
    return tuple(zip(old, new, strict=True))


def _all_as(old: str, new: str) -> Replacements:
    return tuple((each, new) for each in old)


# What follows from the script alone, and so holds whatever the language.
COMMON = Orthography(
    inside="·\u05f4",  # Catalan l·l; gershayim
    final="\u05f3\u055b\u055c\u055e",  # geresh; the Armenian marks of emphasis and questions, which follow a vowel
    spaces="\u1361\u0f0b\u0f0c",  # the Ethiopic word space and the Tibetan tsheg
    lower=(("İ", "i"),),
    look_alikes=_pairs("aceijopsxyëïABCEHIJKMOPSTXYËÏ", "асеіјорѕхуёїАВСЕНІЈКМОРЅТХУЁЇ"),
    same=(
        *_all_as("\u0640\u055b\u055c\u055e", ""),  # tatweel, and those Armenian marks
        ("ŀ", "l·"),
        # Chillus and khanda ta, which were spelled with a joiner before they had characters of their own.
        *((f"{consonant}\u0d4d\u200d", chillu) for consonant, chillu in _pairs("ണനരലളക", "ൺൻർൽൾൿ")),
        ("\u09a4\u09cd\u200d", "\u09ce"),
        # Thai and Lao vowels that were typed in two parts.
        ("\u0e4d\u0e32", "\u0e33"),
        ("\u0e40\u0e40", "\u0e41"),
        ("\u0ecd\u0eb2", "\u0eb3"),
        ("\u0ec0\u0ec0", "\u0ec1"),
    ),
    rules=("ligatures", "Cyrillic apostrophe", "Hebrew geresh", "stray non-joiners"),
)

_APOSTROPHE = Orthography(inside="'’‘´`", same=_all_as("’‘´`", "'"), variants=_all_as("ʼʻꞌ", "'"))
_FINAL_APOSTROPHE = _APOSTROPHE + Orthography(final="'’")
_OKINA = Orthography(inside="'’‘´`", same=_all_as("'’‘´`ʼ", "ʻ"))
_UZBEK = Orthography(
    inside="‘`",
    final="'’‘",
    same=(*_all_as("'’‘`ʻ", "ʼ"), *((letter + mark, letter + "ʻ") for letter in "og" for mark in "'’‘`ʼʻ")),
)
_DOTLESS_I = Orthography(lower=(("I", "ı"),), same=(("i\u0307", "i"), ("ș", "ş"), ("ǝ", "ə")))
_STRESS = Orthography(
    look_alikes=_pairs("áéóý", "аеоу"), same=tuple((vowel + "\u0301", vowel) for vowel in "аеёиіїоуъыэєюя")
)
_SECOND_STRESS = Orthography(same=(*_pairs("ѐѝ", "еи"), *((vowel + "\u0300", vowel) for vowel in "аіоуыэюя")))
_PALOCHKA = Orthography(look_alikes=_all_as("Iil", "ӏ"), same=(("і", "ӏ"),))
_PERSIAN_LETTERS = Orthography(same=_pairs("\u064a\u0649\u0643", "\u06cc\u06cc\u06a9"))
_SHORT_VOWELS = Orthography(variants=_all_as("".join(map(chr, (*range(0x064B, 0x0653), 0x0670))), ""))
_HEBREW_POINTS = "".join(map(chr, (*range(0x0591, 0x05BE), 0x05BF, 0x05C1, 0x05C2, 0x05C7)))
_INDIC_JOINERS = Orthography(variants=_all_as("\u200c\u200d", ""))

_BY_LANGUAGES = {
    "aa ay br ch ff gn ha om qu sn so sw": _APOSTROPHE,
    "acr agu caa cac cak chf ctu hus itz ixl jac kek kjb knj lac mam mop nv poc poh quc toj tzh tzj tzo usp yua": (
        _FINAL_APOSTROPHE
    ),
    "haw mqm mrq rar sm to ty wls": _OKINA,
    "uz-Latn": _UZBEK,
    "az crh-Latn gag kk-Latn tr tt-Latn": _DOTLESS_I,
    "ca": Orthography(inside="•‧∙", same=tuple((f"l{dot}l", "l·l") for dot in "•‧∙")),
    "ro": Orthography(same=_pairs("şţ", "șț")),
    "yo": Orthography(same=(("\u0329", "\u0323"),)),
    "vi": Orthography(same=(("ð", "đ"),), rules=("tone placement",)),
    "be ru rue uk": _STRESS + _SECOND_STRESS,
    "bg": _STRESS,
    "ba kk mn sah tt": Orthography(look_alikes=_pairs("həɵƏ", "һәөӘ")),
    "cv": Orthography(look_alikes=_pairs("ăĕçÿĂĔÇŸ", "ӑӗҫӳӐӖҪӲ")),
    "os": Orthography(look_alikes=_pairs("æÆ", "ӕӔ")),
    "abq ady av ce dar inh kbd lbe lez tab": _PALOCHKA,
    "fa": _PERSIAN_LETTERS + _SHORT_VOWELS + Orthography(variants=(("\u06c0", "\u0647\u0654"),)),
    "pa-Arab pnb skr ur": _PERSIAN_LETTERS + _SHORT_VOWELS,
    "az-Arab azb bal glk ks-Arab lrc mzn uz-Arab": _PERSIAN_LETTERS,
    "ckb ku-Arab": _PERSIAN_LETTERS + Orthography(same=(("\u0647\u200c", "\u06d5"),)),
    "ps": Orthography(same=(("\u0643", "\u06a9"),)),
    "ar": _SHORT_VOWELS + Orthography(variants=_pairs("\u06cc\u06a9", "\u064a\u0643")),
    "he": Orthography(final="'’", variants=_all_as(_HEBREW_POINTS, "")),
    # The nukta is often left out, and the candrabindu written as a dot.
    "hi": _INDIC_JOINERS + Orthography(variants=(("\u093c", ""), ("\u0901", "\u0902"))),
    "as bn gu kn ml or pa si ta te": _INDIC_JOINERS,
    # An apostrophe marks elision or an ending here, as in most languages with a code of two letters.
    "aln ast bar ceb egl ext fil frp frr fur gsw ilo ksh lad lij lld lmo mwl nap nds nrf pag pam pap pcd pcm "
    "pms rgn scn sco stq vec vls wae war zea": Orthography(),
}
ORTHOGRAPHIES = {language: entry for languages, entry in _BY_LANGUAGES.items() for language in languages.split()}


def orthography_of(text: TextSettings) -> Orthography:
    """Return the rules that these settings choose."""
    choice = text.orthography
    if isinstance(choice, Orthography):
        return choice
    if choice == "none":
        return Orthography()
    known = COMMON + _of_language(text.language)
    if choice == "default":
        return known
    if not isinstance(choice, str | os.PathLike) or not Path(choice).is_file():
        raise InputError(f"The orthography {choice} is not a file. Give default, none, or the path of a TOML file.")
    from lexanchor.formats.orthographies import read_orthography

    return known + read_orthography(choice)


def _of_language(language: str | None) -> Orthography:
    if key := writing_key_among(language, ORTHOGRAPHIES):
        return ORTHOGRAPHIES[key]
    # In the thousands of smaller languages, an apostrophe within a word is nearly always a glottal stop or the like.
    is_small = len(standard_code(language) or "") == 3 and all(len(key) != 2 for key in language_keys(language))
    return _APOSTROPHE if is_small else Orthography()
