import pytest

from lexanchor import InputError, TextSettings, prepare, read_corpus
from lexanchor.text.sources import check_corpus

SEGMENTED = {
    "zh": "我们 在 学校 里 学习 自然语言 处理 。",
    "ja": "私 は 毎日 コンピューター で 日本語 を 勉強 し て い ます 。",
    "th": "ภาษา ไทย เป็น ภาษา ที่ มี ระดับ เสียง",
    "lo": "ຂ້ອຍ ຮຽນ ພາສາ ລາວ ຢູ່ ໂຮງຮຽນ",
    "km": "ខ្ញុំ រៀន ភាសា ខ្មែរ នៅ សាលា",
    "my": "ကျွန်တော် မြန်မာ စကား လေ့လာ နေ တယ်",
}
ENGLISH = "The river runs down to the sea.\n"
CHINESE = SEGMENTED["zh"].replace(" ", "") + "\n"
READERS = [
    lambda path, text: check_corpus(path, text=text),
    lambda path, text: read_corpus(path, text),
    lambda path, text: prepare(path, path.with_name("out.txt"), text),
]


def write(tmp_path, content):
    (tmp_path / "a.txt").write_text(content, "utf-8")
    return tmp_path / "a.txt"


@pytest.mark.parametrize("reader", READERS, ids=["check", "read", "prepare"])
@pytest.mark.parametrize("language", SEGMENTED)
def test_unsegmented_text_is_refused(tmp_path, reader, language):
    path = write(tmp_path, (SEGMENTED[language].replace(" ", "") + "\n") * 9)
    with pytest.raises(InputError, match=r"a\.txt has no spaces between its words.*--tokenizer jieba.*segmenter"):
        reader(path, TextSettings())
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("language", SEGMENTED)
def test_jieba_segments_only_chinese(tmp_path, language):
    path, text = write(tmp_path, SEGMENTED[language].replace(" ", "")), TextSettings(tokenizer="jieba")
    if language == "zh":
        assert "学校" in read_corpus(path, text, min_count=1).words
    else:
        with pytest.raises(InputError, match="no spaces"):
            check_corpus(path, text=text)


@pytest.mark.parametrize(
    "content",
    [
        *(pytest.param(f"{line}\n" * 9, id=language) for language, line in SEGMENTED.items()),
        pytest.param(SEGMENTED["km"].replace(" ", "\u200b"), id="zero-width spaces"),
        pytest.param("대한민국은 동아시아의 한반도에 위치한 민주공화국이다.\n", id="ko"),
        pytest.param("The People's Republic of China (中华人民共和国) is a country in East Asia.\n", id="quoted"),
        pytest.param(CHINESE * 5000 + ENGLISH * 40_000, id="a long opening quotation"),
    ],
)
def test_text_with_spaces_passes(tmp_path, content):
    path = write(tmp_path, content)
    check_corpus(path, text=TextSettings())
    assert read_corpus(path, min_count=1).offsets.size > content.count("\n")


def test_unsegmented_text_that_starts_late_is_refused(tmp_path):
    with pytest.raises(InputError, match="no spaces"):
        read_corpus(write(tmp_path, ENGLISH * 40_000 + CHINESE * 30_000))


def test_the_quick_check_weighs_a_folders_files_by_size(tmp_path):
    (tmp_path / "z.txt").write_text(CHINESE * 50, "utf-8")
    write(tmp_path, ENGLISH * 1000)
    check_corpus(tmp_path, text=TextSettings())
    write(tmp_path, ENGLISH * 100)
    with pytest.raises(InputError, match="no spaces"):
        check_corpus(tmp_path, text=TextSettings())


@pytest.mark.parametrize("name", ["wikipedia/zh.txt.xz", "wikipedia/en.txt.xz", "distant/ko/text.txt.xz"])
def test_real_text(data, name):
    check_corpus(data / name, text=TextSettings(tokenizer="jieba"))
    if "zh" in name:
        with pytest.raises(InputError, match="no spaces"):
            check_corpus(data / name, text=TextSettings())
    else:
        check_corpus(data / name, text=TextSettings())
