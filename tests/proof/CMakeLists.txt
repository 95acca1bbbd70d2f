# troupe-proof, which needs only troupe-core and so builds for every platform. troupe-proof-reversed is the same objects
# linked in the opposite order, and troupe-proof-shared uses the shared library.

add_compile_definitions(${TROUPE_POSIX_DEFINITION})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(objects "")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_library(proof_${name} OBJECT "${source}")
    target_link_libraries(proof_${name} PRIVATE troupe::headers)
    list(APPEND objects $<TARGET_OBJECTS:proof_${name}>)
endforeach()

function(troupe_add_proof target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;LINK")
    add_executable(${target})
    string(REPLACE "_" "-" file ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} LINKER_LANGUAGE C)
    target_sources(${target} PRIVATE ${arg_OBJECTS})
    target_link_libraries(${target} PRIVATE ${arg_LINK} troupe::headers -pthread)
    if(EMSCRIPTEN)
        target_link_options(${target} PRIVATE
            -sNODERAWFS -sEXIT_RUNTIME -sPTHREAD_POOL_SIZE=8 -sINITIAL_MEMORY=128MB -sTOTAL_STACK=1MB)
    endif()
endfunction()

troupe_add_proof(troupe_proof OBJECTS ${objects} LINK troupe::core_static)
troupe_add_proof(troupe_proof_shared OBJECTS ${objects} LINK troupe::core)
list(REVERSE objects)
troupe_add_proof(troupe_proof_reversed OBJECTS $<TARGET_OBJECTS:troupe_core_objects> ${objects})
