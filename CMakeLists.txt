cmake_minimum_required(VERSION 3.25)
project(troupe VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "A game engine in C: written like Unity, run like an ECS, rewound like a tape")

option(TROUPE_BUILD_TESTS "Build the tests, where cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(TROUPE_BUILD_EXAMPLES "Build the example games" ${PROJECT_IS_TOP_LEVEL})
option(TROUPE_BUILD_BENCH "Build troupe-bench" ${PROJECT_IS_TOP_LEVEL})
set(TROUPE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

# The libraries are C. The benchmark's peers and the tests of the headers are C++.
if(TROUPE_BUILD_TESTS OR TROUPE_BUILD_BENCH)
    enable_language(CXX)
endif()

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/TroupeGame.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)

if(TROUPE_BUILD_EXAMPLES AND TARGET troupe::troupe)
    add_subdirectory(examples)
endif()
if(TROUPE_BUILD_BENCH)
    add_subdirectory(bench)
endif()
if(TROUPE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
