# The target libzip. Debian's CMake package for it also demands its command-line tools.
include_guard(GLOBAL)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
add_library(libzip UNKNOWN IMPORTED GLOBAL)
set_target_properties(libzip PROPERTIES IMPORTED_LOCATION ${ZIP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${ZIP_INCLUDE_DIR})

# Assimp 5.4 exports a zip_close of another library. Called in place of libzip's, it leaves an archive empty. This puts
# libzip before Assimp wherever both are linked.
find_package(assimp REQUIRED GLOBAL)
target_link_libraries(libzip INTERFACE $<LINK_ONLY:assimp::assimp>)
