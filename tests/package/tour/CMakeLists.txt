# Builds the file TOUR against an installed troupe, in C17 and C++20, shared and static.
cmake_minimum_required(VERSION 3.25)
project(tour LANGUAGES C CXX)

find_package(troupe REQUIRED COMPONENTS core)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wconversion -Werror)

foreach(language c cpp)
    configure_file("${TOUR}" tour.${language} COPYONLY)
    add_library(tour_${language} OBJECT "${PROJECT_BINARY_DIR}/tour.${language}")
    target_link_libraries(tour_${language} PRIVATE troupe::headers)
    add_executable(tour_${language}_shared)
    target_link_libraries(tour_${language}_shared PRIVATE tour_${language} troupe::core)
    add_executable(tour_${language}_static)
    target_link_libraries(tour_${language}_static PRIVATE tour_${language} troupe::core_static)
endforeach()
