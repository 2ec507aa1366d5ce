# A project of its own, as it needs clang. scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(UnderstudyFuzz LANGUAGES C CXX)

get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
set(UNDERSTUDY_WERROR OFF CACHE BOOL "")
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
include(${PROJECT_SOURCE_DIR}/cmake/toolchain.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/targets.cmake)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)
set(core ${PROJECT_SOURCE_DIR}/core)
foreach(folder base math io/amc io/arrays io/csv io/c3d io/trc io/keypoints io/npz io/pickle io/bvh
               io/scene io/fbx io/maps io/path io/robot io/surface)
  add_subdirectory(${core}/${folder} core/${folder} EXCLUDE_FROM_ALL)
endforeach()

# The layers that parse nothing come from the ordinary build: instrumenting their algebra takes many minutes, and
# would spend the fuzzer's time on coverage of it.
set(below core_base core_math png)
foreach(layer anim rig import robot contact surface ik locomotion builtin edit)
  add_library(core_${layer} STATIC IMPORTED GLOBAL)
  set_target_properties(core_${layer} PROPERTIES
                        IMPORTED_LOCATION ${PROJECT_SOURCE_DIR}/build/core/${layer}/libcore_${layer}.a)
  target_link_libraries(core_${layer} INTERFACE ${below})
  set(below core_${layer})
endforeach()

function(understudy_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND ${core}/)
  add_executable(fuzz_${name} fuzz_${name}.cpp ${ARG_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE ${ARG_LINK})
endfunction()

understudy_fuzzer(bvh LINK io_bvh)
understudy_fuzzer(fbx LINK io_fbx)
understudy_fuzzer(arrays LINK io_arrays)
understudy_fuzzer(pickle LINK io_arrays)
understudy_fuzzer(motion_text LINK io_amc core_import)
target_compile_definitions(fuzz_motion_text PRIVATE UNDERSTUDY_AMC="${PROJECT_SOURCE_DIR}/tests/fixtures/amc")
understudy_fuzzer(points LINK io_c3d io_trc io_keypoints)
understudy_fuzzer(vmc LINK core_builtin SOURCES live/osc.cpp live/vmc.cpp live/vmc_stream.cpp live/stream_body.cpp)
understudy_fuzzer(robots LINK io_robot)
target_compile_definitions(fuzz_robots PRIVATE UNDERSTUDY_ROBOTS="${PROJECT_SOURCE_DIR}/tests/fixtures/robots")
understudy_fuzzer(tables LINK io_maps io_path io_surface io_bvh)
target_compile_definitions(fuzz_tables PRIVATE UNDERSTUDY_FIGURE="${PROJECT_SOURCE_DIR}/tests/fixtures/bvh/figure.bvh")

# Its parsers are instrumented, and come first. Whatever they call is in the ordinary build.
file(GLOB_RECURSE built ${PROJECT_SOURCE_DIR}/build/core/*.a)
list(JOIN built , built)
understudy_fuzzer(documents LINK core_base "$<LINK_GROUP:RESCAN,${built}>"
                                 bz2 lz4 lzma
                                 assimp crypto deflate draco gif jpeg meshoptimizer png pugixml webp z zip tbb
                                 icuuc icui18n
                  SOURCES io/makehuman/json_files.cpp io/makehuman/line_files.cpp io/gltf/buffers.cpp
                          io/gltf/compression.cpp io/gltf/document.cpp io/gltf/avatar_reader.cpp io/gltf/key_reader.cpp
                          io/gltf/material_reader.cpp io/gltf/mesh_reader.cpp io/gltf/scene_reader.cpp
                          io/gltf/vrm.cpp io/gltf/vrma_reader.cpp project/project_file.cpp)
target_link_options(fuzz_documents PRIVATE -Wl,--allow-multiple-definition)
