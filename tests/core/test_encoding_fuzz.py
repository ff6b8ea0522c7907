import codecs
import struct
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.encoding import Decoded, decode
from resolve.tools.files import render_page

STARTS = [
    b"",
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    *(b"# coding: %s\n" % name for name in b"latin-1 sjis utf-8-sig utf-16le utf-7 cp037 hex idna unknown".split()),
    b"# coding: raw_unicode_escape\n\\ud800",
    b"# coding: utf-7\n+2AA-",
]


@given(st.sampled_from(STARTS), st.binary() | st.text().map(str.encode))
def test_any_file_is_binary_or_can_be_shown_and_stored_again_unchanged(start, rest):
    if file := decode(start + rest):
        assert file.encode(file.text) == start + rest
        render_page(file).encode()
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


def test_a_legacy_encoding_is_found_in_one_long_line():
    text = "設定ファイルを読み込みます。見つからない場合は、既定の値を使います。 " * 3000
    assert decode(text.encode("shift_jis")).text == text


@pytest.mark.parametrize("data", [b"caf\xe9 ", b"\xe9\n", "é漢".encode() + b"\xff", b"# coding: punycode\n-"])
def test_a_large_file_takes_a_few_times_its_size(data):
    data *= (2 << 20) // len(data)
    tracemalloc.start()
    try:
        assert decode(data)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(data)
    finally:
        tracemalloc.stop()


@given(st.sampled_from(["", "# coding: latin-1\n", '<meta charset="shift_jis">']), st.text())
def test_valid_utf8_is_read_as_utf8_whatever_it_declares(start, rest):
    text = start + "é" + rest.replace("\0", "")
    assert decode(text.encode()) == Decoded(text)


def test_utf8_does_not_import_the_detector():
    program = """import sys
from resolve.core.encoding import decode
assert all(decode(text.encode()) for text in ("a coding agent", "caf\\xe9", "\\ufeffmarked"))
print("chardet" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


@pytest.mark.parametrize("words", ["café à Genève", "© 2020 Müller", "señor niño", "£5 ± 2°", "blåbær", "créée"])
@pytest.mark.parametrize("template", ["{}", "# {}\r\nvalue = 1\r\n"])
def test_a_few_western_accents_are_read_as_cp1252(template, words):
    text = template.format(words)
    assert decode(text.encode("cp1252")) == Decoded(text, "cp1252")


@pytest.mark.parametrize("codec", ["iso-8859-2", "cp1250"])
def test_a_declaration_decides_between_legacy_encodings(codec):
    text = f'<meta charset="{codec}">\n<p>mały świat</p>\n'
    assert decode(text.encode(codec)).text == text


def test_a_file_that_its_encoding_would_not_restore_keeps_its_bytes():
    data = b"# coding: cp932\n# \x87\x90\n"  # cp932 has two codes for this character, and writes the other one.
    file = decode(data)
    assert file.encode(file.text) == data


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1251", "Ошибка чтения файла"),
        ("cp1253", "Καλημέρα κόσμε"),
        ("cp949", "안녕하세요"),
        ("big5", "找不到設定檔"),
    ],
)
def test_a_few_words_are_enough_to_find_an_encoding(codec, words):
    text = f'MESSAGE = "{words}"\n'
    assert decode(text.encode(codec)).text == text


@pytest.mark.parametrize("start", ["# coding: shift_jis", "# coding: sjis\n# 設定"])
def test_a_backslash_in_shift_jis_is_read_and_written_as_a_backslash(start):
    text = start + '\nprint("~\\n")\n'
    file = decode(text.encode("shift_jis"))
    assert (file.text, file.encode("\\~")) == (text, b"\\~")


def test_a_declaration_in_a_string_does_not_change_how_an_ascii_program_is_written():
    assert decode(b"""HEAD = '<meta charset="iso-8859-1">'\n""").encode("é") == "é".encode()


@pytest.mark.parametrize("layout", ["<200h", ">200h", "<200i"])
def test_a_table_of_numbers_is_binary(layout):
    assert decode(struct.pack(layout, *range(1, 201))) is None


@pytest.mark.parametrize("words", ["20 °C", "Prix: 5 €", "½ cup"])
@pytest.mark.parametrize("code", [1, 30_000])
def test_one_western_sign_is_read_as_cp1252(words, code):
    text = "value = 1\n" * code + f"# {words}\n"
    assert decode(text.encode("cp1252")).codec == "cp1252"
