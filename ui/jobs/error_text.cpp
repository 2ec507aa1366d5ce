#include "ui/jobs/error_text.h"

#include "core/base/user_settings.h"

#include <QObject>

namespace understudy::ui {
namespace {

QString placeOf(UserSetting setting) {
    const auto property = [](const QString& name) { return QObject::tr("“%1” in the figure's Properties").arg(name); };
    switch (setting) {
    case UserSetting::Encoding:
        return property(QObject::tr("Encoding"));
    case UserSetting::Animation:
        return property(QObject::tr("Animation"));
    case UserSetting::AllAnimations:
        return QObject::tr("“Every animation” in the Clips dock");
    case UserSetting::UpAxis:
        return property(QObject::tr("Up axis"));
    case UserSetting::Units:
        return property(QObject::tr("Units"));
    case UserSetting::FrameRate:
        return property(QObject::tr("Rate"));
    case UserSetting::Layout:
        return property(QObject::tr("Layout"));
    case UserSetting::Skeleton:
        return property(QObject::tr("Skeleton"));
    case UserSetting::Lean:
        return property(QObject::tr("Lean"));
    case UserSetting::Ground:
        return property(QObject::tr("Ground"));
    case UserSetting::NoRepair:
        return property(QObject::tr("Repair: Never"));
    case UserSetting::SourceMap:
    case UserSetting::TargetMap:
        return QObject::tr("the Mapping dock");
    case UserSetting::SourceReferenceFrame:
    case UserSetting::TargetReferenceFrame:
        return QObject::tr("the T-pose dock");
    case UserSetting::HiddenMeshes:
        return QObject::tr("the list of meshes in the figure's Properties");
    case UserSetting::TargetMesh:
        return QObject::tr("a drop on the window");
    case UserSetting::Trim:
        return QObject::tr("“Trim” in the Edits dock");
    case UserSetting::Method:
        return QObject::tr("the IK and contacts dock");
    case UserSetting::JointPairs:
        return QObject::tr("joint pairs in the Mapping dock");
    case UserSetting::Partners:
        return QObject::tr("“Add” in the Cast dock");
    case UserSetting::MarkerPoint:
        return QObject::tr("a click on the picture");
    case UserSetting::MarkerSize:
        return QObject::tr("“Marker size”");
    case UserSetting::FieldOfView:
        return QObject::tr("“Field of view”");
    case UserSetting::VideoRate:
        return QObject::tr("“Rate”");
    case UserSetting::MeshUnits:
        return QObject::tr("“Units” in the Cast dock");
    case UserSetting::MeshUpAxis:
        return QObject::tr("“Up axis” in the Cast dock");
    case UserSetting::ReplaceAnimation:
        return QObject::tr("“Replace” in the Clips dock");
    case UserSetting::ExportFrameRate:
        return QObject::tr("“Frame rate” in the Export dock");
    }
    return {};
}

} // namespace

std::string controlOf(const Cure& cure) {
    const QString place = placeOf(cure.setting);
    return (cure.value.empty() ? place : QObject::tr("%1 in %2").arg(QString::fromStdString(cure.value), place))
        .toStdString();
}

QString errorText(const std::exception& error) {
    return QString::fromStdString(textOf(error, controlOf));
}

} // namespace understudy::ui
