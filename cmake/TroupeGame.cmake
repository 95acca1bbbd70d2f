# Helpers for games, available after find_package(troupe) or add_subdirectory(troupe).

# troupe_add_game(NAME SOURCES...)
#
# A game's code as the loadable module NAME.so. It links no troupe library: its calls resolve against the program that
# loads it, so one module serves any host.
function(troupe_add_game name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE troupe::headers)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    if(APPLE)
        target_link_options(${name} PRIVATE "LINKER:-undefined,dynamic_lookup")
    endif()
endfunction()

# troupe_add_game_library(NAME SOURCES...)
#
# A game's code as a static library, for a program with its own main. Nothing refers to a type or system that
# registers itself, so a linker would drop it from an ordinary archive; whatever links NAME gets all of this one.
# Build settings go on the target NAME_archive.
function(troupe_add_game_library name)
    add_library(${name}_archive STATIC ${ARGN})
    target_link_libraries(${name}_archive PUBLIC troupe::headers)
    set_target_properties(${name}_archive PROPERTIES OUTPUT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${name}_archive>")
endfunction()
