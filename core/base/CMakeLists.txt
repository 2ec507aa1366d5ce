find_package(TBB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
understudy_library(core_base PRIVATE TBB::tbb ICU::uc ICU::i18n)
understudy_uses_windows_h(reader_process_windows.cpp)
if(NOT MSVC)
  # Lets the compiler turn choices between floats into vector blends. No result changes.
  set_source_files_properties(fixed_format.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math SKIP_PRECOMPILE_HEADERS ON)
endif()
