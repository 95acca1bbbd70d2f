# troupe-bench. Each file under sides/ registers its cases; a peer's are built where the peer is found.

add_library(troupe_bench_settings INTERFACE)
target_include_directories(troupe_bench_settings INTERFACE .)
target_compile_definitions(troupe_bench_settings INTERFACE ${TROUPE_POSIX_DEFINITION})
# The shared library, as a game that `troupe run` loads gets it.
target_link_libraries(troupe_bench_settings INTERFACE troupe::core)

file(GLOB sources CONFIGURE_DEPENDS *.c sides/troupe/*.c sides/limit/*.c)
add_executable(troupe_bench ${sources})
set_target_properties(troupe_bench PROPERTIES OUTPUT_NAME troupe-bench)
target_link_libraries(troupe_bench PRIVATE troupe_bench_settings ${CMAKE_DL_LIBS})

# The thousand types of the scale workloads, built on request. Optimising their declarations would take minutes.
add_library(troupe_bench_scale MODULE EXCLUDE_FROM_ALL scale/multitude.c scale/age.c)
target_link_libraries(troupe_bench_scale PRIVATE troupe_bench_settings)
set_source_files_properties(scale/multitude.c PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(sides/troupe/scale.c PROPERTIES COMPILE_DEFINITIONS
    BENCH_MULTITUDE_MODULE="$<TARGET_FILE_DIR:troupe_bench_scale>/$<TARGET_FILE_NAME:troupe_bench_scale>")

# Peers are slow to compile, and only an optimised build is worth comparing. Other builds know them for the linter's sake.
function(troupe_bench_peer name source)
    add_library(troupe_bench_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(troupe_bench_${name} PUBLIC troupe_bench_settings ${ARGN})
    if(CMAKE_BUILD_TYPE STREQUAL "Release")
        target_link_libraries(troupe_bench PRIVATE troupe_bench_${name})
    endif()
endfunction()

troupe_bench_peer(classic sides/classic.cpp)

find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
    troupe_bench_peer(entt sides/entt.cpp EnTT::EnTT)
endif()

find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
    troupe_bench_peer(flecs sides/flecs.c $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
    target_compile_definitions(troupe_bench_flecs PRIVATE BENCH_HAS_FLECS)
endif()

if(NOT TARGET troupe::troupe)
    return()
endif()

# The program NAME-bench, from what add_executable takes.
function(troupe_engine_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
    add_executable(${name}_bench ${arg_UNPARSED_ARGUMENTS})
    set_target_properties(${name}_bench PROPERTIES OUTPUT_NAME ${name}-bench)
    target_compile_definitions(${name}_bench PRIVATE ${TROUPE_POSIX_DEFINITION})
    target_link_libraries(${name}_bench PRIVATE ${arg_LINK} troupe::troupe)
endfunction()

troupe_engine_bench(tiled tiled/main.c)
troupe_engine_bench(mesh meshes/main.c)
troupe_engine_bench(particle particles/main.c)
troupe_engine_bench(path paths/main.c paths/problems.c paths/arena.c)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS BENCH_PATH_PROGRAM="$<TARGET_FILE:path_bench>")
add_dependencies(troupe_bench path_bench)
troupe_engine_bench(statescript statescript/main.c)
troupe_engine_bench(net net/main.c net/game.c net/probes.c)
if(TARGET example_swarm_library)
    troupe_engine_bench(swarm swarm/main.c LINK example_swarm_library)
endif()
if(TARGET example_platformer_library)
    troupe_engine_bench(replay replay/main.c replay/bot.c LINK example_platformer_library)
endif()
if(TARGET example_arena_library)
    troupe_engine_bench(arena arena/main.c arena/players.c net/probes.c LINK example_arena_library)
    target_compile_definitions(arena_bench PRIVATE BENCH_ARENA="${PROJECT_SOURCE_DIR}/examples/arena")
endif()
# Built on request, since Jolt is slow to compile.
if(TARGET troupe_jolt)
    troupe_engine_bench(physics EXCLUDE_FROM_ALL physics/main.c physics/direct.cpp LINK troupe::jolt)
endif()
