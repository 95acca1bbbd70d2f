# troupe-bench. Each file under sides/ registers its cases; a peer's are built where the peer is found.

file(GLOB sources CONFIGURE_DEPENDS *.c sides/troupe/*.c sides/limit/*.c)
add_executable(troupe_bench ${sources})
set_target_properties(troupe_bench PROPERTIES OUTPUT_NAME troupe-bench)
target_include_directories(troupe_bench PRIVATE .)
target_compile_definitions(troupe_bench PRIVATE ${TROUPE_POSIX_DEFINITION})

# The shared library, as a game that `troupe run` loads gets it.
target_link_libraries(troupe_bench PRIVATE troupe::core)
