#pragma once

#include "ui/document/document.h"
#include "ui/jobs/job_runner.h"

#include <QTest>

namespace understudy::test {

/// Runs the event loop until the document has worked everything out and no job is left.
[[nodiscard]] inline bool settled(ui::Document& document) {
    return QTest::qWaitFor([&] { return document.upToDate() && document.jobs().idle(); }, 120'000);
}

/// A built-in clip on a built-in character.
inline Project builtinProject(const std::string& clip = "walk", const std::string& character = "heavy") {
    return projectOf({.asset = {.builtin = clip}}, {.asset = {.builtin = character}});
}

} // namespace understudy::test
