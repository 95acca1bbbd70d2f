# The outside libraries. TROUPE_ENGINE_DEPENDENCIES lists those of the library `troupe`, and is empty if one is missing.

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

find_package(SDL3 3.4 CONFIG QUIET)
find_package(PNG QUIET)
find_package(ZLIB QUIET)
find_package(zstd CONFIG QUIET)
find_program(TROUPE_GLSLC glslc)
find_file(TROUPE_FALLBACK_ICD NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
    PATH_SUFFIXES share/vulkan/icd.d DOC "The manifest of a software Vulkan driver, for machines with no GPU")

if(SDL3_FOUND AND PNG_FOUND AND ZLIB_FOUND AND TARGET zstd::libzstd_shared AND TROUPE_GLSLC)
    set(TROUPE_ENGINE_DEPENDENCIES SDL3::SDL3 PNG::PNG ZLIB::ZLIB zstd::libzstd_shared ${CMAKE_DL_LIBS})
else()
    message(NOTICE "Building troupe-core only: the rest needs SDL3 3.4, libpng, zlib, zstd and glslc")
    set(TROUPE_ENGINE_DEPENDENCIES "")
endif()
