#include "lib/options/cures.h"

#include "core/base/user_settings.h"

#include <fmt/format.h>

namespace understudy::options {

std::string_view settingName(UserSetting setting) {
    switch (setting) {
    case UserSetting::Encoding:
        return "encoding";
    case UserSetting::Animation:
        return "clip";
    case UserSetting::AllAnimations:
        return "all-clips";
    case UserSetting::UpAxis:
        return "source-up";
    case UserSetting::Units:
        return "source-units";
    case UserSetting::FrameRate:
        return "source-fps";
    case UserSetting::Layout:
        return "source-layout";
    case UserSetting::Skeleton:
        return "source-skeleton";
    case UserSetting::Lean:
        return "source-lean";
    case UserSetting::Ground:
        return "ground";
    case UserSetting::NoRepair:
        return "no-repair";
    case UserSetting::SourceMap:
        return "source-map";
    case UserSetting::TargetMap:
        return "target-map";
    case UserSetting::SourceReferenceFrame:
        return "source-reference-frame";
    case UserSetting::TargetReferenceFrame:
        return "target-reference-frame";
    case UserSetting::HiddenMeshes:
        return "hide-mesh";
    case UserSetting::TargetMesh:
        return "target-mesh";
    case UserSetting::Trim:
        return "trim";
    case UserSetting::Method:
        return "method";
    case UserSetting::JointPairs:
        return "pair";
    case UserSetting::Partners:
        return "with";
    case UserSetting::MarkerPoint:
        return "point";
    case UserSetting::MarkerSize:
        return "marker-size";
    case UserSetting::FieldOfView:
        return "fov";
    case UserSetting::VideoRate:
        return "fps";
    case UserSetting::MeshUnits:
        return "mesh-units";
    case UserSetting::MeshUpAxis:
        return "mesh-up";
    case UserSetting::ReplaceAnimation:
        return "replace";
    case UserSetting::ExportFrameRate:
        return "fps";
    }
    return {};
}

std::string flagOf(std::string_view setting, std::string_view value) {
    if (setting.ends_with("-map"))
        return fmt::format("--{} (a table, which 'map -o' saves)", setting);
    return fmt::format("--{}{}{}", setting, value.empty() ? "" : " ", value);
}

std::string flagOf(const Cure& cure) {
    return flagOf(settingName(cure.setting), cure.value);
}

} // namespace understudy::options
