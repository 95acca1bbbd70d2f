add_executable(example_own_loop own_loop.c)
target_link_libraries(example_own_loop PRIVATE troupe::core_static)
if(NOT TARGET troupe::troupe)
    return()
endif()

# As under `troupe run`, a hook need not use all its parameters.
add_compile_options(-Wno-unused-parameter)

# The templates of `troupe new` are compiled under the project's warnings too.
file(GLOB_RECURSE template_sources CONFIGURE_DEPENDS ../templates/*.c)
add_library(templates OBJECT ${template_sources})
target_include_directories(templates PRIVATE ../templates/common)
target_link_libraries(templates PRIVATE troupe::headers)

# `troupe run` builds a game by itself. This builds each example once more, under the project's warnings, and as the
# library example_NAME_library for its tests.

file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(FILTER all_sources EXCLUDE REGEX "^[^/]+$|^[^/]+/(tests|art)/|(^|/)\\.")
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE examples)
list(REMOVE_DUPLICATES examples)

foreach(example IN LISTS examples)
    set(sources ${all_sources})
    list(FILTER sources INCLUDE REGEX "^${example}/")
    set(library example_${example}_library)
    troupe_add_game_library(${library} ${sources})
    target_include_directories(${library}_archive PUBLIC ${example})
    troupe_add_game(example_${example} $<TARGET_OBJECTS:${library}_archive>)
endforeach()
set(TROUPE_EXAMPLES ${examples} PARENT_SCOPE)
