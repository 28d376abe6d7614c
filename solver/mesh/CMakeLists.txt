find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)

emberjet_library(mesh emberjet_parallel ${METIS_LIBRARY} ${XXHASH_LIBRARY})
target_include_directories(emberjet_mesh SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} PRIVATE ${METIS_INCLUDE_DIR} ${NANOFLANN_INCLUDE_DIR})
