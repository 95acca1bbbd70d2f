# WebAssembly with threads by Emscripten, run under Node. Debian: emscripten nodejs
find_program(TROUPE_EMCC emcc REQUIRED)
file(REAL_PATH "${TROUPE_EMCC}" emscripten)
cmake_path(GET emscripten PARENT_PATH emscripten)
find_file(TROUPE_EMSCRIPTEN_TOOLCHAIN Emscripten.cmake REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS "${emscripten}" /usr/share/emscripten PATH_SUFFIXES cmake/Modules/Platform)
include("${TROUPE_EMSCRIPTEN_TOOLCHAIN}")

# Shared memory is all or nothing: every object must be compiled for it.
set(CMAKE_C_FLAGS_INIT -pthread)
