"""C and C++, with CMake and CTest or with make."""
