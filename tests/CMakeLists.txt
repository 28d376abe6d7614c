find_package(GTest REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC GTest::gtest GTest::gmock emberjet_parallel)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC EMBERJET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                    OMPI_MCA_mpi_yield_when_idle=1)

# One program per library. Suites named Parallel* run on four ranks as well as on one.
foreach(folder core parallel mesh thermo flow spray combustion simulation io)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_main emberjet_${folder})
  target_compile_options(test_${folder} PRIVATE -O1)
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${folder} COMMAND test_${folder})
  if(NOT folder MATCHES "core|thermo|combustion")
    add_test(NAME ${folder}_4_ranks COMMAND ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:test_${folder}> --gtest_filter=*Parallel*)
    set_tests_properties(${folder}_4_ranks PROPERTIES PROCESSORS 4 TIMEOUT 600 ENVIRONMENT "${mpi_environment}"
                         FAIL_REGULAR_EXPRESSION "Running 0 tests")
  endif()
endforeach()

# Kernel benchmarks are built on request: cmake --build build --target bench_NAME
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE emberjet_io)
  target_include_directories(bench_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# The program as users call it: one test per Python file.
find_program(EMBERJET_TEST_PYTHON python3 HINTS /usr/bin DOC "A Python with pytest, numpy, h5py, matplotlib and Pillow")
file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py validation/test_*.py)
if(TARGET catalyst_adaptor)
  file(GLOB adaptor_scripts CONFIGURE_DEPENDS adaptor/test_*.py)
endif()
foreach(script ${scripts} ${adaptor_scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND ${EMBERJET_TEST_PYTHON} -m pytest -q -ra ${script})
  set_tests_properties(${name} PROPERTIES PROCESSORS 2 TIMEOUT 900
                       ENVIRONMENT "EMBERJET_BUILD=${PROJECT_BINARY_DIR};${mpi_environment}")
endforeach()
# These mostly use one core, so the others among them run beside the longest.
set_tests_properties(test_ecn test_bad_input test_install test_mesh_command test_outside_meshes test_report
                     test_shipped_cases PROPERTIES PROCESSORS 1)
set_tests_properties(test_ecn PROPERTIES COST 100)
