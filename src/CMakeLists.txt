# The libraries and the troupe command. Every .c file under a layer's folder is built: there is no list to edit.

add_compile_definitions(${TROUPE_POSIX_DEFINITION})

# The generated files, which a tool that only reads the code needs too.
add_custom_target(troupe_generated)

# What any code that includes troupe's headers needs, whichever library it ends up with.
add_library(troupe_headers INTERFACE)
add_library(troupe::headers ALIAS troupe_headers)
set_target_properties(troupe_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(troupe_headers INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(troupe_headers INTERFACE c_std_17)
target_compile_options(troupe_headers INTERFACE ${TROUPE_DETERMINISM_FLAGS})
target_link_libraries(troupe_headers INTERFACE m)

function(troupe_add_shared_library name file)
    set(target troupe_${name})
    add_library(${target} SHARED $<TARGET_OBJECTS:${target}_objects>)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${file} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    target_link_libraries(${target} PUBLIC troupe::headers PRIVATE ${ARGN})
    if(LINUX)
        # Calls within the library are direct, and may be inlined, although the functions are exported.
        target_compile_options(${target}_objects PRIVATE -fno-semantic-interposition)
        target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions LINKER:--as-needed)
        if(NOT TROUPE_SANITIZE)
            target_link_options(${target} PRIVATE LINKER:--no-undefined)
        endif()
    elseif(MINGW)
        # Windows has no visibility. The threads library, where it is linked in, stays private.
        target_link_options(${target} PRIVATE LINKER:--export-all-symbols LINKER:--exclude-libs,ALL)
    endif()
endfunction()

# Compiles the LAYERS once, and makes of them troupe::NAME (shared) and troupe::NAME_static, both in files named FILE.
# BASE is the troupe library below this one. LINK has the outside libraries that it uses, and INSTALLED_LINK the flags
# that stand for them once the archive is installed. Where there are no shared libraries, both targets are the archive.
function(troupe_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;BASE" "LAYERS;LINK;INSTALLED_LINK")
    list(TRANSFORM arg_LAYERS APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    if(NOT sources OR (arg_BASE AND NOT TARGET troupe::${arg_BASE}))
        return()
    endif()
    set(target troupe_${name})

    add_library(${target}_objects OBJECT ${sources})
    set_target_properties(${target}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target}_objects PRIVATE .)
    target_link_libraries(${target}_objects PRIVATE troupe::headers ${arg_LINK})

    get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    if(has_shared_libraries)
        troupe_add_shared_library(${name} ${arg_FILE} ${arg_LINK})
    else()
        add_library(${target} INTERFACE)
        target_link_libraries(${target} INTERFACE troupe::${name}_static)
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})

    # Nothing refers to a component that registers itself, so users link the archive whole.
    add_library(${target}_archive STATIC $<TARGET_OBJECTS:${target}_objects>)
    set_target_properties(${target}_archive PROPERTIES OUTPUT_NAME ${arg_FILE} EXPORT_NAME ${name}_archive)
    list(TRANSFORM arg_LINK REPLACE "^.+$" "$<BUILD_INTERFACE:\\0>" OUTPUT_VARIABLE built)
    list(TRANSFORM arg_INSTALLED_LINK REPLACE "^.+$" "$<INSTALL_INTERFACE:\\0>" OUTPUT_VARIABLE installed)
    target_link_libraries(${target}_archive PUBLIC troupe::headers INTERFACE ${built} ${installed})
    add_library(${target}_static INTERFACE)
    set_target_properties(${target}_static PROPERTIES EXPORT_NAME ${name}_static)
    target_link_libraries(${target}_static INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,troupe::${name}_archive>")

    if(arg_BASE)
        target_link_libraries(${target} PUBLIC troupe::${arg_BASE})
        target_link_libraries(${target}_archive INTERFACE troupe::${arg_BASE}_static)
    endif()
    foreach(suffix "" _archive _static)
        add_library(troupe::${name}${suffix} ALIAS ${target}${suffix})
    endforeach()
endfunction()

# Compiles each render/shaders/NAME.vert and .frag to NAME.vert.inc, an initialiser for an array of SPIR-V words.
function(troupe_add_shaders target)
    file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*.vert render/shaders/*.frag)
    file(GLOB includes CONFIGURE_DEPENDS render/shaders/*.glsl)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/shaders")
    file(MAKE_DIRECTORY "${folder}")
    set(outputs "")
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader FILENAME name)
        add_custom_command(OUTPUT "${folder}/${name}.inc"
            COMMAND "${TROUPE_GLSLC}" -O -Werror -mfmt=c -o ${name}.inc "${shader}"
            DEPENDS "${shader}" ${includes}
            WORKING_DIRECTORY "${folder}"
            COMMENT "Compiling shader ${name}"
            VERBATIM)
        list(APPEND outputs "${folder}/${name}.inc")
    endforeach()
    add_custom_target(troupe_shaders DEPENDS ${outputs})
    add_dependencies(troupe_generated troupe_shaders)
    add_dependencies(${target} troupe_shaders)
    target_include_directories(${target} PRIVATE "${folder}")
endfunction()

troupe_add_library(core FILE troupe-core LAYERS base reflect world sim scene saved replay
    LINK -pthread INSTALLED_LINK -pthread)

if(TROUPE_COVERAGE)
    set(counting --coverage -fprofile-update=atomic)
    target_compile_options(troupe_core_objects PRIVATE ${counting})
    file(GLOB_RECURSE net_sources net/*.c)
    set_source_files_properties(${net_sources} PROPERTIES COMPILE_OPTIONS "${counting}")
endif()

if(TROUPE_ENGINE_DEPENDENCIES)
    troupe_add_library(troupe FILE troupe BASE core
        LAYERS timed assets sound draw text spatial physics anim nav ai motion net statescript platform render audio ui app server
        LINK ${TROUPE_ENGINE_DEPENDENCIES} -pthread INSTALLED_LINK ${TROUPE_ENGINE_LINK_FLAGS})
endif()
if(NOT TARGET troupe::troupe)
    return()
endif()
troupe_add_shaders(troupe_troupe_objects)

# The shader compiler is opened when a game first needs it, and is not linked.
set_source_files_properties(assets/shader_glsl.c PROPERTIES
    COMPILE_DEFINITIONS TR_SHADERC="${TROUPE_SHADERC}" INCLUDE_DIRECTORIES "${TROUPE_SHADERC_HEADERS}")

# So is Jolt, through a shim that is all the C++ of the engine. Like Jolt, it is always optimised and never sanitized.
if(TARGET troupe::jolt)
    add_library(troupe_jolt MODULE physics/jolt/shim.cpp)
    set_target_properties(troupe_jolt PROPERTIES
        PREFIX "" OUTPUT_NAME troupe-jolt CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(troupe_jolt PRIVATE .)
    target_compile_definitions(troupe_jolt PRIVATE TR_JOLT_BUILD="${TROUPE_JOLT_BUILD}")
    target_compile_options(troupe_jolt PRIVATE -O2 -g0 -fno-exceptions -fno-sanitize=all)
    target_link_libraries(troupe_jolt PRIVATE troupe::headers troupe::jolt)
    target_link_options(troupe_jolt PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/physics/jolt/exports.map")
    add_dependencies(troupe_troupe troupe_jolt)
    add_dependencies(troupe_troupe_archive troupe_jolt)
    # A program that links the archive finds the shim by its run path.
    target_link_options(troupe_troupe_archive INTERFACE
        "$<BUILD_INTERFACE:LINKER:-rpath,$<TARGET_FILE_DIR:troupe_jolt>>"
        "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>")
endif()

# So is assimp, for the first model.
set_source_files_properties(assets/model_assimp.c PROPERTIES COMPILE_DEFINITIONS TR_ASSIMP="${TROUPE_ASSIMP}")
target_include_directories(troupe_troupe_objects SYSTEM PRIVATE "${TROUPE_ASSIMP_HEADERS}")

if(TROUPE_FALLBACK_ICD)
    target_compile_definitions(troupe_troupe_objects PRIVATE TR_FALLBACK_ICD="${TROUPE_FALLBACK_ICD}")
endif()

if(TROUPE_DEFAULT_FONT)
    set_source_files_properties(text/font.c PROPERTIES
        COMPILE_DEFINITIONS TR_DEFAULT_FONT="${TROUPE_DEFAULT_FONT}" OBJECT_DEPENDS "${TROUPE_DEFAULT_FONT}")
endif()

# The command's code is an archive, from which each program takes only what it uses.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/templates/*")
include(../cmake/Embed.cmake)
troupe_embed("${CMAKE_CURRENT_BINARY_DIR}/embedded.c" LICENSE ${templates})
add_library(troupe_commands STATIC ${cli_sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_include_directories(troupe_commands PUBLIC .)
target_link_libraries(troupe_commands PUBLIC troupe::troupe ${CMAKE_DL_LIBS})

set_source_files_properties(app/net.c PROPERTIES COMPILE_DEFINITIONS TR_VERSION_TEXT="${PROJECT_VERSION}")

# `troupe run` compiles a game the way this build was compiled.
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(JOIN " " game_flags ${CMAKE_C_FLAGS_${config}} ${TROUPE_SANITIZER_FLAGS})
target_compile_definitions(troupe_commands PUBLIC
    TR_VERSION_TEXT="${PROJECT_VERSION}"
    TR_GAME_CC="${CMAKE_C_COMPILER}"
    TR_GAME_CFLAGS="${game_flags}"
    TR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TR_ENGINE_FILE="$<TARGET_SONAME_FILE_NAME:troupe_troupe>"
    $<$<BOOL:${TROUPE_DEFAULT_FONT}>:TR_DEFAULT_FONT="${TROUPE_DEFAULT_FONT}">)

add_executable(troupe_cli cli/main.c)
add_executable(troupe::cli ALIAS troupe_cli)
set_target_properties(troupe_cli PROPERTIES OUTPUT_NAME troupe EXPORT_NAME cli)
target_link_libraries(troupe_cli PRIVATE troupe_commands)

# The dedicated server holds the engine's own objects, less those that need a device, for which headless/ stands in. It
# exports them to a game's module as the library would.
set(device_objects "/(render/[^/]*|audio/(mixer|speakers)\\.c|platform/(window|gamepads|control_labels)\\.c)\\.o$")
set(server_dependencies ${TROUPE_ENGINE_DEPENDENCIES})
list(REMOVE_ITEM server_dependencies SDL3::SDL3-shared OpenAL::OpenAL troupe_sndfile)
add_executable(troupe_server cli/programs/server.c headless/devices.c headless/decoder.c)
set_target_properties(troupe_server PROPERTIES OUTPUT_NAME troupe-server EXPORT_NAME server ENABLE_EXPORTS ON)
target_include_directories(troupe_server PRIVATE .)
target_include_directories(troupe_server SYSTEM PRIVATE "${TROUPE_SNDFILE_HEADERS}")
target_compile_definitions(troupe_server PRIVATE TR_SNDFILE="${TROUPE_SNDFILE}")
target_sources(troupe_server PRIVATE "$<FILTER:$<TARGET_OBJECTS:troupe_troupe_objects>,EXCLUDE,${device_objects}>")
target_link_libraries(troupe_server PRIVATE
    "$<TARGET_FILE:troupe_commands>" troupe::core ${server_dependencies} -pthread)
add_dependencies(troupe_server troupe_commands)
add_dependencies(troupe_cli troupe_server)

# What `troupe pack` copies, from beside the engine's library. Its libraries inherit its search path.
add_executable(troupe_player cli/programs/player.c)
set_target_properties(troupe_player PROPERTIES
    OUTPUT_NAME troupe-player RUNTIME_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:troupe_troupe>")
target_link_libraries(troupe_player PRIVATE troupe_commands)
target_link_options(troupe_player PRIVATE LINKER:--disable-new-dtags)
add_dependencies(troupe_cli troupe_player)

if(PROJECT_IS_TOP_LEVEL)
    add_executable(troupe_bundler cli/programs/bundler.c)
    set_target_properties(troupe_bundler PROPERTIES
        OUTPUT_NAME troupe-bundler RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
    target_link_libraries(troupe_bundler PRIVATE troupe_commands)
endif()
