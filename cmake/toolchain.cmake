# Language level, warnings and the build accelerators, for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A compiler that has never seen the code may warn of anything, which should not stop a user's build.
option(UNDERSTUDY_WERROR "Treat warnings as errors" ${LINUX})

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  # Units have more sections than an ordinary object file holds, and readers count on the 8 MiB stack of Linux.
  add_compile_options($<IF:$<BOOL:${MSVC}>,/bigobj,-Wa$<COMMA>-mbig-obj>)
  add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,-Wl$<COMMA>--stack=8388608>)
elseif(APPLE AND DEFINED ENV{CONDA_PREFIX})
  # conda-forge brings its own libc++, which has std::to_chars of a float on any version of macOS.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()

if(MSVC)
  # 5030 is an unknown attribute, such as gnu::flatten, which only asks GCC for speed.
  # 4244, 4267 and 4305 are narrowing conversions, which GCC's -Wall and -Wextra allow too.
  add_compile_options(/W4 /wd5030 /wd4244 /wd4267 /wd4305 /utf-8 /Zc:__cplusplus /Zc:preprocessor
                      $<$<BOOL:${UNDERSTUDY_WERROR}>:/WX>)
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  # No contraction: wider instructions chosen at run time must give the same bytes as the baseline.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno
                      -ffp-contract=off $<$<BOOL:${UNDERSTUDY_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these falsely inside std::string, std::optional and Eigen's packets.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overread)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # Later ones raise these inside std::vector, and for any reference from a function that was given a temporary.
    add_compile_options(-Wno-free-nonheap-object $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  endif()
  if(CMAKE_UNITY_BUILD)
    # GCC takes each source that a unit includes for a header, and one file's constants as shadowed in the next.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage> -Wno-shadow -Wshadow=local)
  endif()
endif()

set(UNDERSTUDY_SANITIZERS "" CACHE STRING "The value of -fsanitize=, such as address,undefined")
if(UNDERSTUDY_SANITIZERS)
  add_compile_options(-fsanitize=${UNDERSTUDY_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -Og -g1
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${UNDERSTUDY_SANITIZERS})
endif()

find_program(UNDERSTUDY_CCACHE ccache)
if(UNDERSTUDY_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${UNDERSTUDY_CCACHE})
endif()

find_program(UNDERSTUDY_MOLD mold)
if(UNDERSTUDY_MOLD AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(-fuse-ld=mold)
endif()

# Where an installed library finds what is beside it.
set(UNDERSTUDY_OWN_FOLDER $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

if(UNDERSTUDY_GUI OR UNDERSTUDY_TESTS)
  find_package(Qt6 REQUIRED COMPONENTS Core)
  if(Qt6_VERSION MATCHES "^6\\.7\\." AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A header of this Qt defines a constant that is not inline, which newer GCCs emit in every unit.
    add_link_options(LINKER:--allow-multiple-definition)
  endif()
endif()
