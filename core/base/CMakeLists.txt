find_package(TBB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
understudy_library(core_base PRIVATE TBB::tbb ICU::uc ICU::i18n)
understudy_uses_windows_h(reader_process_windows.cpp)
