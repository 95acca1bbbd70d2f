# How the project's own code is compiled, and where the results go.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# A fused multiply-add rounds once where two operations round twice, so a simulation that allowed it would differ
# between CPUs. Games get this flag too.
set(TROUPE_DETERMINISM_FLAGS -ffp-contract=off)
set(TROUPE_WARNING_FLAGS -Wall -Wextra -Wconversion)
if(MINGW)
    list(APPEND TROUPE_WARNING_FLAGS -Wno-conversion) # its own isnan, signbit, read and write set it off
endif()

set(TROUPE_SANITIZER_FLAGS "")
if(TROUPE_SANITIZE)
    set(TROUPE_SANITIZER_FLAGS -fsanitize=${TROUPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options(-Og -g1) # a report needs lines and no variables, which are a sixth of the build
endif()
if(TROUPE_SANITIZE MATCHES fuzzer)
    add_compile_options(-O1)
endif()

add_compile_options(${TROUPE_DETERMINISM_FLAGS} ${TROUPE_WARNING_FLAGS} ${TROUPE_SANITIZER_FLAGS})
add_link_options(${TROUPE_SANITIZER_FLAGS})
if(TROUPE_COVERAGE)
    add_link_options(--coverage)
endif()

# Strict C17 hides POSIX. The value is empty so that a file may define the same macro for itself.
set(TROUPE_POSIX_DEFINITION _DEFAULT_SOURCE=)
