#include "ui/widgets/messages.h"

#include "ui/widgets/parts.h"

#include <QHash>
#include <QObject>
#include <QRegularExpression>

namespace understudy::ui {
namespace {

/// `flag` has no dashes in front, and no "source-" or "target-".
QString controlFor(const QString& flag) {
    const auto property = [](const QString& name) { return QObject::tr("“%1” in the figure's Properties").arg(name); };
    static const QHash<QString, QString> controls{
        {"clip", property(QObject::tr("Animation"))},
        {"units", property(QObject::tr("Units"))},
        {"up", property(QObject::tr("Up axis"))},
        {"floor", property(QObject::tr("Floor"))},
        {"fps", property(QObject::tr("Rate"))},
        {"layout", property(QObject::tr("Layout"))},
        {"skeleton", property(QObject::tr("Skeleton"))},
        {"lean", property(QObject::tr("Lean"))},
        {"ground", property(QObject::tr("Ground"))},
        {"no-repair", property(QObject::tr("Repair: Never"))},
        {"encoding", property(QObject::tr("Encoding"))},
        {"trim", QObject::tr("“Trim” in the Edits dock")},
        {"method", QObject::tr("the IK and contacts dock")},
        {"mesh", QObject::tr("drop the mesh on the window")},
        {"map", QObject::tr("the Mapping dock")},
        {"pair", QObject::tr("joint pairs in the Mapping dock")},
        {"reference-frame", QObject::tr("the T-pose dock")},
        {"surface", QObject::tr("the Surface dock")},
        {"with", QObject::tr("“Add” in the Cast dock")},
        {"mesh-units", QObject::tr("“Units” in the Cast dock")},
        {"mesh-up", QObject::tr("“Up axis” there")},
        {"replace", QObject::tr("“Replace” in the Clips dock")},
        {"all-clips", QObject::tr("“Every animation” in the Clips dock")},
    };
    return controls.value(flag, QString("“%1”").arg(spokenName(flag.toStdString())));
}

} // namespace

QString inWindowWords(QString message) {
    // After a space or a bracket, so that dashes within a file's name stay.
    static const QRegularExpression flag(R"((?<=[ (])--(?:source-|target-)?([a-z]+(?:-[a-z]+)*)\b(?!\.\w))"
                                         R"((?: (-?[xyz]|rotations|-?\d(?:[-.,]*\d)*)\b)?)");
    for (auto match = flag.match(message); match.hasMatch(); match = flag.match(message)) {
        const QString control = controlFor(match.captured(1));
        message.replace(match.capturedStart(), match.capturedLength(),
                        match.hasCaptured(2) ? QObject::tr("%1 in %2").arg(match.captured(2), control) : control);
    }
    // A joint's own name is in quotes, and a file's has an ending.
    static const QRegularExpression role(R"((?<![^ (])(?:(?:left|right)(?:[A-Z][a-z]+)+|upperChest)\b(?!\.\w))");
    for (auto match = role.match(message); match.hasMatch(); match = role.match(message))
        message.replace(match.capturedStart(), match.capturedLength(),
                        spokenName(match.captured().toStdString()).toLower());
    message.replace(QLatin1String("save the table with 'map -o', correct it, and give it with"),
                    QObject::tr("correct it in"));
    return message.replace(QLatin1String("with 'map'"), QObject::tr("in the Mapping dock"));
}

} // namespace understudy::ui
