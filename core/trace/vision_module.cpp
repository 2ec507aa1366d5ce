#include "core/trace/vision_module.h"

#include "core/base/error.h"

#ifdef UNDERSTUDY_VISION
#include <dlfcn.h>
#include <fmt/format.h>
#endif

namespace understudy {
namespace {

#ifdef UNDERSTUDY_VISION
std::filesystem::path programFolder() {
#ifdef __APPLE__
    return "@executable_path";
#else
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
#endif
}

OpenFootage* loadVisionModule() {
    void* const module = dlopen((programFolder() / UNDERSTUDY_VISION).lexically_normal().c_str(), RTLD_LAZY);
    void* const entry = module != nullptr ? dlsym(module, footageEntry) : nullptr;
    if (entry == nullptr)
        throw Error(fmt::format("tracing is unavailable, as its module or OpenCV is missing ({})", dlerror()));
    return reinterpret_cast<OpenFootage*>(entry);
}
#else
OpenFootage* loadVisionModule() {
    throw Error("tracing is unavailable, as this copy of Understudy was built without OpenCV; on Linux or macOS, "
                "install OpenCV's "
                "videoio and calib3d, and build it again");
}
#endif

} // namespace

std::unique_ptr<Footage> openFootage(const VideoSource& source, const MarkerChoice& choice) {
    static OpenFootage* const open = loadVisionModule();
    return std::unique_ptr<Footage>(open(source, choice));
}

} // namespace understudy
