# A user's project, built against an installed troupe by the scripts in the folder above.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)

find_package(troupe 1.0 REQUIRED)

troupe_add_game(game_module game.c)
troupe_add_game_library(game game.c)

foreach(library core core_static troupe troupe_static)
    if(TARGET troupe::${library})
        add_executable(linked_${library} main.c)
        target_link_libraries(linked_${library} PRIVATE game troupe::${library} ${CMAKE_DL_LIBS})
    endif()
endforeach()

add_executable(host main.c)
target_link_libraries(host PRIVATE troupe::core ${CMAKE_DL_LIBS})
