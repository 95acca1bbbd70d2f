# Optional: the troupe command builds the game by itself. README.md says how to use this.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(TROUPE_GIT_URL "" CACHE STRING "Fetch and build troupe from here, instead of using an installed one")
set(TROUPE_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
option(TROUPE_STATIC "Link the engine statically" OFF)

if(TROUPE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(troupe GIT_REPOSITORY "${TROUPE_GIT_URL}" GIT_TAG "${TROUPE_GIT_TAG}")
    FetchContent_MakeAvailable(troupe)
else()
    find_package(troupe 1.0 REQUIRED COMPONENTS troupe)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
troupe_add_game_library(game ${sources})
target_include_directories(game_archive PUBLIC .)

enable_testing()
add_executable(test_game tests/test_game.c)
target_link_libraries(test_game PRIVATE game $<IF:$<BOOL:${TROUPE_STATIC}>,troupe::troupe_static,troupe::troupe>)
add_test(NAME game COMMAND test_game WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

add_custom_target(play COMMAND troupe::cli run . WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL)
