find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

emberjet_library(cli emberjet_io Threads::Threads ${CMAKE_DL_LIBS})

add_executable(emberjet main.cpp)
target_link_libraries(emberjet PRIVATE emberjet_cli CLI11::CLI11)
target_compile_definitions(emberjet PRIVATE EMBERJET_VERSION="${PROJECT_VERSION}")
target_compile_options(emberjet PRIVATE -O0)  # main.cpp only parses arguments, and CLI11 is slow to optimise
set_target_properties(emberjet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS emberjet RUNTIME DESTINATION bin)

# A compiler that is not the system's needs a newer C++ library than the system has, so that is installed too.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6 OUTPUT_VARIABLE runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${runtime} runtime)
if(EXISTS ${runtime} AND NOT runtime MATCHES "^(/usr)?/lib(64)?/")
  install(FILES ${runtime} DESTINATION lib/emberjet RENAME libstdc++.so.6)
  set_target_properties(emberjet PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/emberjet")
endif()

# The build tree mirrors an installed one, so that the program finds its files in the same way in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/emberjet)
foreach(folder cases pipelines)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/emberjet/${folder} SYMBOLIC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION share/emberjet PATTERN output EXCLUDE
          PATTERN __pycache__ EXCLUDE)
endforeach()
