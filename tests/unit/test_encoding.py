import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.encoding import decode
from resolve.core.text import readable, unescaped
from resolve.tools.files import shown_page

STARTS = [
    b"",
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    *(b"# coding: %s\n" % name for name in b"latin-1 sjis utf-8-sig utf-16le utf-7 cp037 hex idna unknown".split()),
]


@given(st.sampled_from(STARTS), st.binary() | st.text().map(str.encode))
def test_any_file_is_binary_or_can_be_shown_and_stored_again_unchanged(start, rest):
    if file := decode(start + rest):
        assert file.encode(file.text) == start + rest
        shown_page(file).encode()
    else:
        assert b"\0" in rest + start


@given(st.text(), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]))
def test_a_marked_file_gives_its_text(text, codec):
    assert decode(f"\ufeffa{text}".encode(codec)).text == f"a{text}"


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1252", "Größe in €, “déjà vu”"),
        ("shift_jis", "設定ファイルを読み込みます。見つからない場合は、既定の値を使います。"),
        ("shift_jis", "ユーザーデータファイル"),
        ("euc_jp", "設定ファイルを読み込みます。見つからない場合は、既定の値を使います。"),
        ("gbk", "读取配置文件。如果找不到这个文件我们就使用默认的设置。"),
        ("big5", "讀取設定檔。如果找不到這個檔案我們就使用預設的值。"),
        ("euc_kr", "설정 파일을 읽습니다. 파일이 없으면 기본값을 사용합니다."),
        ("cp1251", "Читает файл настроек. Если файла нет, используются значения по умолчанию."),
    ],
)
@pytest.mark.parametrize(("code", "comments"), [(1, 1), (10_000, 1), (1, 3000)])
def test_a_legacy_encoding_is_found_wherever_its_text_lies(codec, words, code, comments):
    text = "value = 1\n" * code + f"# {words}\n" * comments
    assert decode(text.encode(codec)).text.splitlines()[-1] == f"# {words}"


@given(st.binary().filter(lambda data: b"\\" not in data and b"\0" not in data))
def test_what_is_shown_gives_its_bytes_back(data):
    assert unescaped(readable(data)) == data
