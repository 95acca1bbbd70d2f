# troupe-bench. Each workloads/WORKLOAD/SIDE file registers itself; a peer's files are built where the peer is found.

function(troupe_bench_side file)
    file(GLOB sources CONFIGURE_DEPENDS workloads/*/${file})
    target_sources(troupe_bench PRIVATE ${sources})
    target_link_libraries(troupe_bench PRIVATE ${ARGN})
endfunction()

file(GLOB harness CONFIGURE_DEPENDS *.c)
add_executable(troupe_bench ${harness})
set_target_properties(troupe_bench PROPERTIES OUTPUT_NAME troupe-bench)
target_include_directories(troupe_bench PRIVATE .)
target_compile_definitions(troupe_bench PRIVATE ${TROUPE_POSIX_DEFINITION})

# The shared library, as a game that `troupe run` loads gets it.
troupe_bench_side(troupe.c troupe::core)
troupe_bench_side(limit.c)
troupe_bench_side(classic.cpp)

find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
    troupe_bench_side(entt.cpp EnTT::EnTT)
endif()
