"""The files of C and C++."""

from resolve.languages.base import Language
from resolve.languages.c import cmake
from resolve.languages.c.install import HEADER_ENDINGS, SOURCE_ENDINGS, CInstaller
from resolve.languages.manifests import Manifest


class CAndCpp(Language):
    name = "c"
    endings = (*SOURCE_ENDINGS, *HEADER_ENDINGS)
    installer = CInstaller()
    manifests = (
        Manifest(
            r"CMakeLists\.txt|[^/]+\.cmake",
            cmake.parse_manifest,
            cmake.pick_check_settings,
            cmake.checks_differ,
            is_program=True,
        ),
    )
    programs = ("cc", "cmake")
    check_settings = (r"\.clang-(tidy|format)", r"CMake(User)?Presets\.json")
    cache_folders = ("CMakeFiles",)
    cache_files = ("*.o",)


C = CAndCpp()
