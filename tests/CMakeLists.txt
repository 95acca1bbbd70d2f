# Each FOLDER/test_TOPIC.c is the program test_FOLDER_TOPIC and the test FOLDER/TOPIC. A folder's other .c files are
# helpers for its tests. Each FOLDER/TOPIC.sh is a test too, which support/script.sh describes.

find_package(cmocka 2 CONFIG QUIET)
if(NOT cmocka_FOUND)
    message(NOTICE "Not building the tests: they need cmocka 2")
    return()
endif()

set(core_folders support base reflect world sim scene saved replay core)
# What `make coverage` runs besides the tests in those.
set(also_covering "net/|faults/failing_|editor/document|app/(online|persistent|reload_files|stage$)")
set(module_folder "${CMAKE_CURRENT_BINARY_DIR}/modules")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_compile_definitions(${TROUPE_POSIX_DEFINITION})
# cmocka hands every test a state that few want.
add_compile_options(-Wno-unused-parameter)
# What is tested is optimised as users get it. Doing the same for the tests would double the time of a build.
add_compile_options($<$<CONFIG:Release>:-O1>)

# Each test links the whole engine, which mold does much faster.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=mold TROUPE_HAS_MOLD)
if(TROUPE_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC cmocka::cmocka troupe::headers)
target_compile_definitions(test_support PRIVATE
    TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_TROUPE="${PROJECT_BINARY_DIR}/bin/troupe")

# The engine's calls that faults/file_calls.c stands in for.
set(failing_calls access close flock fstat __fxstat fsync mkdir open read readlink rename stat __xstat write)
list(TRANSFORM failing_calls PREPEND --wrap=)
list(JOIN failing_calls " " failing_calls)

# Registers COMMAND... as the test NAME. Exit status 77 means skipped.
function(troupe_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set(environment
        "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/support/leaks.supp':print_suppressions=0"
        "VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1" # or the driver's leaks have no name to be suppressed by
        "UBSAN_OPTIONS=print_stacktrace=1"
        "TSAN_OPTIONS=halt_on_error=1:suppressions='${PROJECT_SOURCE_DIR}/tests/support/races.supp'"
        "XDG_DATA_HOME=${PROJECT_BINARY_DIR}/tests/user-data" # so that no test saves a game in the real home
        "ALSOFT_CONF=${PROJECT_SOURCE_DIR}/tests/support/alsoft.conf"
        "TROUPE_BUILD_DIR=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
    # The software GPU driver is not instrumented, so ThreadSanitizer would report its every lock-free step.
    if(TROUPE_SANITIZE MATCHES thread AND name MATCHES "^render/")
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()

function(troupe_add_test_program folder topic)
    set(target test_${folder}_${topic})
    if(folder IN_LIST core_folders)
        set(library troupe::core)
    else()
        set(library troupe::troupe)
    endif()
    if(NOT TARGET ${library} OR (folder MATCHES "^(ai|physics|motion|nav|arena)$" AND NOT TARGET troupe_jolt)
            OR (folder STREQUAL editor AND NOT TARGET troupe_editor))
        return()
    endif()

    add_executable(${target} ${folder}/test_${topic}.c)
    troupe_add_test(${folder}/${topic} ${target})
    # Only these do more under `make check-long` than under `make test`.
    file(STRINGS ${folder}/test_${topic}.c scales REGEX "test_iterations" LIMIT_COUNT 1)
    if(target MATCHES "^test_(faults|arena)_long_") # which need an optimised build, as the soaks do
        set_property(TEST ${folder}/${topic} APPEND PROPERTY LABELS soak)
        add_dependencies(soak_tests ${target})
    elseif(topic MATCHES "^long_" OR NOT scales STREQUAL "")
        set_property(TEST ${folder}/${topic} APPEND PROPERTY LABELS long)
        add_dependencies(long_tests ${target})
    endif()
    # ThreadSanitizer has nothing to find in the others.
    file(STRINGS ${folder}/test_${topic}.c threads REGEX "threads|pthread|tr_workers|background|tr_audio" LIMIT_COUNT 1)
    if(NOT threads STREQUAL "" AND NOT topic MATCHES "^long_" AND NOT folder STREQUAL render)
        set_property(TEST ${folder}/${topic} APPEND PROPERTY LABELS threads)
        add_dependencies(threads_tests ${target})
    endif()
    if((folder IN_LIST core_folders OR "${folder}/${topic}" MATCHES "^(${also_covering})") AND NOT topic MATCHES "^long_")
        set_property(TEST ${folder}/${topic} APPEND PROPERTY LABELS coverage)
        add_dependencies(coverage_tests ${target})
    endif()
    if(topic MATCHES "^shared_")
        target_link_libraries(${target} PRIVATE test_support ${library} ${CMAKE_DL_LIBS})
        target_compile_definitions(${target} PRIVATE TEST_MODULE_DIR="${module_folder}")
        add_dependencies(${target} test_modules)
        return()
    endif()

    # An archive, so that a helper's types and systems reach only the tests that use it.
    file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
    if(helpers AND NOT folder STREQUAL support)
        if(NOT TARGET helpers_${folder})
            add_library(helpers_${folder} STATIC ${helpers})
            target_link_libraries(helpers_${folder} PRIVATE test_support ${TROUPE_ENGINE_DEPENDENCIES})
            if(folder STREQUAL arena)
                target_include_directories(helpers_arena PRIVATE ../examples/arena)
            endif()
        endif()
        target_link_libraries(${target} PRIVATE helpers_${folder})
    endif()
    if(target STREQUAL test_cli_licences)
        target_link_libraries(${target} PRIVATE "$<TARGET_FILE:troupe_commands>")
    elseif(target MATCHES "^test_faults_failing_")
        target_link_options(${target} PRIVATE "LINKER:SHELL:${failing_calls}")
    elseif(target STREQUAL test_faults_damage)
        target_sources(${target} PRIVATE ../bench/paths/problems.c)
        target_include_directories(${target} PRIVATE ../bench)
        target_compile_definitions(${target} PRIVATE TEST_DEFAULT_FONT="${TROUPE_DEFAULT_FONT}")
    elseif(folder STREQUAL editor)
        target_link_libraries(${target} PRIVATE troupe_editor_archive)
    elseif(folder STREQUAL arena)
        target_link_libraries(${target} PRIVATE example_arena_library)
    endif()
    target_link_libraries(${target} PRIVATE test_support ${library}_static)

    if(library STREQUAL troupe::troupe)
        target_link_libraries(${target} PRIVATE ${TROUPE_ENGINE_DEPENDENCIES})
        # A game module that the test loads finds the engine in the test program.
        set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
    endif()
    if(folder MATCHES "^(cli|editor|examples|server|text)$" AND TARGET troupe_cli)
        add_dependencies(${target} troupe_cli)
    endif()
    foreach(example IN LISTS TROUPE_EXAMPLES)
        if(folder STREQUAL examples AND topic MATCHES "^(long_)?${example}")
            target_link_libraries(${target} PRIVATE example_${example}_library)
        endif()
    endforeach()
endfunction()

add_custom_target(coverage_tests)
add_custom_target(long_tests)
add_custom_target(soak_tests)
add_custom_target(threads_tests)
add_custom_target(test_modules)
file(GLOB modules CONFIGURE_DEPENDS world/modules/*.c)
foreach(source IN LISTS modules)
    cmake_path(GET source STEM name)
    troupe_add_game(module_${name} "${source}")
    target_link_libraries(module_${name} PRIVATE troupe::core)
    set_target_properties(module_${name} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${module_folder}")
    add_dependencies(test_modules module_${name})
endforeach()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(program IN LISTS programs)
    string(REGEX MATCH "^(.*)/test_(.*)\\.c$" unused "${program}")
    troupe_add_test_program(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()

if(LINUX)
    add_subdirectory(fuzz)
endif()

# An hour of each example, for `make check-long`, and a few minutes of one.
if(TROUPE_EXAMPLES)
    add_executable(troupe_soak soak/soak.c)
    target_link_libraries(troupe_soak PRIVATE test_support troupe::troupe_static ${TROUPE_ENGINE_DEPENDENCIES})
    set_target_properties(troupe_soak PROPERTIES ENABLE_EXPORTS ON)
endif()
if(NOT TROUPE_SANITIZE) # whose heap hides what is in use
    foreach(example IN LISTS TROUPE_EXAMPLES)
        troupe_add_test(soak/long_${example} troupe_soak ${example} $<TARGET_FILE:example_${example}>)
        set_tests_properties(soak/long_${example} PROPERTIES LABELS soak TIMEOUT 7200)
        add_dependencies(soak_tests troupe_soak example_${example})
    endforeach()
    if(TARGET example_tweens)
        troupe_add_test(soak/short troupe_soak tweens $<TARGET_FILE:example_tweens> 16 200)
    endif()
endif()

# It fails unless the last of its objects is shown, found, edited and saved.
if(TARGET helpers_editor)
    add_executable(editor_bench editor/bench/large_scene.c)
    target_link_libraries(editor_bench PRIVATE
        helpers_editor troupe_editor_archive test_support troupe::troupe_static ${TROUPE_ENGINE_DEPENDENCIES})
    troupe_add_test(bench/editor editor_bench 500)
endif()

# The load test. It fails unless every client of every match is let in and is sent its snapshots to the end.
if(TARGET helpers_server AND TARGET troupe_cli)
    add_executable(troupe_load server/load/main.c server/load/child.c)
    set_target_properties(troupe_load PROPERTIES
        OUTPUT_NAME troupe-load RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    target_link_libraries(troupe_load PRIVATE
        helpers_server "$<TARGET_FILE:troupe_commands>" troupe::troupe_static ${TROUPE_ENGINE_DEPENDENCIES})
    target_include_directories(troupe_load PRIVATE . ../src)
    set_target_properties(troupe_load PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(troupe_load troupe_cli)
    troupe_add_test(server/long_load troupe_load "${PROJECT_SOURCE_DIR}/examples/arena"
        --threads 2 --warm-up 18 --max-load 100)
    set_tests_properties(server/long_load PROPERTIES LABELS traffic RUN_SERIAL ON)
endif()

# It fails unless every side of every workload computes the same checksum.
if(TARGET troupe_bench)
    troupe_add_test(bench/checksums troupe_bench --n 3001 --seconds 0)
endif()

# It fails if a minute of varied play takes more than 50 KB to record, or if a seek in that goes wrong.
if(TARGET replay_bench)
    troupe_add_test(bench/recording replay_bench 1 1150 --mouse)
    set_tests_properties(bench/recording PROPERTIES WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()

# The start of the scenario that tools/proof.sh runs whole, on every platform.
if(TARGET troupe_proof)
    function(troupe_add_proof_test name program)
        set(scratch "${CMAKE_CURRENT_BINARY_DIR}/proof-${name}")
        file(MAKE_DIRECTORY "${scratch}")
        troupe_add_test(proof/${name} ${program} "${scratch}" --ticks 3000 ${ARGN})
        set_tests_properties(proof/${name} PROPERTIES
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/proof" LABELS "proof;threads")
        add_dependencies(threads_tests ${program})
    endfunction()
    troupe_add_proof_test(one_thread troupe_proof)
    troupe_add_proof_test(two_threads_shared_library troupe_proof_shared --threads 2)
    troupe_add_proof_test(eight_threads_reversed_baseline troupe_proof_reversed --threads 8)
    set_property(TEST proof/eight_threads_reversed_baseline APPEND PROPERTY ENVIRONMENT TROUPE_VECTORS=baseline)
endif()

# The scripts test headers, packages and whole programs as users get them, which is without sanitizers.
if(NOT TROUPE_SANITIZE)
    file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.sh)
    list(FILTER scripts EXCLUDE REGEX "^support/")
    if(NOT TARGET troupe_cli)
        list(FILTER scripts EXCLUDE REGEX "^(cli|examples)/")
    endif()
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "/(test_)?(.*)\\.sh$" "/\\2" name ${script})
        troupe_add_test(${name} bash tests/${script} "${PROJECT_BINARY_DIR}/bin/troupe")
        set_tests_properties(${name} PROPERTIES WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
        set_property(TEST ${name} APPEND PROPERTY LABELS script)
        # These play in real time.
        if(name MATCHES "^examples/")
            set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
        endif()
    endforeach()
endif()
