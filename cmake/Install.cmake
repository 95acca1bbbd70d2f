# What `cmake --install` copies: headers, libraries, the troupe command, and package files for CMake and pkg-config.
# They find each other by relative paths, so the installed tree can be moved. Outside libraries stay where they were.

include(CMakePackageConfigHelpers)

set(targets "")
foreach(target headers core core_archive core_static troupe troupe_archive troupe_static jolt editor cli server)
    if(TARGET troupe_${target})
        list(APPEND targets troupe_${target})
    endif()
endforeach()
add_custom_target(troupe_installed)
add_dependencies(troupe_installed ${targets})

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(${targets} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET troupe_cli)
    set_target_properties(troupe_cli troupe_server PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    set_target_properties(troupe_player PROPERTIES INSTALL_RPATH "$ORIGIN/lib") # as in a pack
    install(TARGETS troupe_player RUNTIME DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

foreach(module troupe_jolt troupe_editor)
    if(TARGET ${module})
        list(REMOVE_ITEM targets ${module}) # nothing links it
        install(TARGETS ${module} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
    endif()
endforeach()
install(TARGETS ${targets} EXPORT troupe)
install(DIRECTORY include/troupe TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# ---- CMake ----

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/troupe")
install(EXPORT troupe NAMESPACE troupe:: FILE troupe-targets.cmake DESTINATION "${package_folder}")
configure_file(cmake/troupe-config.cmake.in troupe-config.cmake @ONLY)
write_basic_package_version_file(troupe-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/troupe-config.cmake" "${PROJECT_BINARY_DIR}/troupe-config-version.cmake"
    cmake/TroupeGame.cmake DESTINATION "${package_folder}")

# ---- pkg-config ----

# Installs NAME.pc for the troupe LIBRARIES, and NAME-static.pc, which takes their archives into a program that is
# otherwise linked dynamically. The archives also need the flags in OUTSIDE.
function(troupe_install_pkg_config name description)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARIES;OUTSIDE")
    file(RELATIVE_PATH to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}")
    string(REGEX REPLACE "/$" "" to_prefix "${to_prefix}")
    file(RELATIVE_PATH libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    file(RELATIVE_PATH includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(JOIN TROUPE_DETERMINISM_FLAGS " " cflags)
    list(JOIN arg_OUTSIDE " " outside)

    list(TRANSFORM arg_LIBRARIES PREPEND "-l" OUTPUT_VARIABLE libraries)
    list(JOIN libraries " " libraries)
    # A linker with a sysroot, as conda's has, must be told where the libraries that these need are. pkgconf 1.8 leaves
    # the spaces in a -Wl flag unescaped if it is next to another, so the run path is kept apart.
    set(other_libs ${arg_OUTSIDE})
    list(FILTER other_libs INCLUDE REGEX "^-L")
    list(TRANSFORM other_libs REPLACE "^-L(.+)$" "-Wl,-rpath-link,\\1")
    list(JOIN other_libs " " other_libs)
    set(run_path "-Wl,-rpath,\${libdir}")
    set(private_libs "${outside}")
    configure_file(cmake/troupe.pc.in pkgconfig/${name}.pc @ONLY)

    list(TRANSFORM arg_LIBRARIES REPLACE "^(.+)$" "-l:lib\\1.a" OUTPUT_VARIABLE libraries)
    list(JOIN libraries " " libraries)
    set(other_libs "${outside}")
    if(NOT "troupe" IN_LIST arg_LIBRARIES) # which finds the shim around Jolt by it
        set(run_path "")
    endif()
    set(private_libs "")
    configure_file(cmake/troupe.pc.in pkgconfig/${name}-static.pc @ONLY)

    install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc" "${PROJECT_BINARY_DIR}/pkgconfig/${name}-static.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

troupe_install_pkg_config(troupe-core "Objects, components, systems, rewind and scenes"
    LIBRARIES troupe-core OUTSIDE -pthread)
if(TARGET troupe::troupe)
    troupe_install_pkg_config(troupe "${PROJECT_DESCRIPTION}"
        LIBRARIES troupe troupe-core OUTSIDE ${TROUPE_ENGINE_LINK_FLAGS} -pthread)
endif()
