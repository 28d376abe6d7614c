cmake_minimum_required(VERSION 4.4)
project(Emberjet VERSION 0.1.0 DESCRIPTION "Parallel spray-combustion solver with in situ rendering" LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Emberjet needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name a newer one in CC and CXX, and configure again with --fresh.")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning rules out unity builds
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Multiply-add is fused only where the source asks for it, so that results do not depend on inlining or on loop remainders.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra
                    -Wno-missing-field-initializers)

option(EMBERJET_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
if(EMBERJET_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=undefined)
  add_link_options(-fsanitize=address,undefined)
endif()

include(CTest)
add_subdirectory(solver)
option(EMBERJET_CATALYST "Build the ParaView Catalyst adaptor, if ParaView is found" ON)
if(EMBERJET_CATALYST)
  add_subdirectory(adaptor)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

install(DIRECTORY docs DESTINATION share/doc/emberjet USE_SOURCE_PERMISSIONS)
install(FILES README.md DESTINATION share/doc/emberjet)

# The Debian package. dpkg-shlibdeps finds the linked libraries; what the program starts or imports is listed here.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Emberjet maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Emberjet simulates fuel sprays and their flames on unstructured CGNS meshes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin")
if(TARGET catalyst_adaptor)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3-paraview, python3-numpy, xvfb, libgl1-mesa-dri, libglx-mesa0")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libqt5svg5)  # the icons of ParaView's window
  # A run by root leaves Python's caches beside the pipelines.
  file(WRITE ${PROJECT_BINARY_DIR}/prerm "#!/bin/sh\nset -e\npy3clean -p emberjet\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/prerm)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
endif()
include(CPack)
