#include "ui/widgets/messages.h"

#include "ui/widgets/parts.h"

#include <QRegularExpression>

namespace understudy::ui {

QString inWindowWords(QString message) {
    // A joint's own name is in quotes, and a file's has an ending.
    static const QRegularExpression role(R"((?<![^ (])(?:(?:left|right)(?:[A-Z][a-z]+)+|upperChest)\b(?!\.\w))");
    for (auto match = role.match(message); match.hasMatch(); match = role.match(message))
        message.replace(match.capturedStart(), match.capturedLength(),
                        spokenName(match.captured().toStdString()).toLower());
    return message;
}

} // namespace understudy::ui
