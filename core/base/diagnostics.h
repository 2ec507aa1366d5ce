#pragma once

#include "core/base/error.h"

#include <algorithm>
#include <string>
#include <vector>

namespace understudy {

enum class Severity {
    Note,   ///< An automatic guess, reported so that it can be overridden.
    Warning ///< Something was repaired or left out, or looks wrong.
};

struct Diagnostic {
    Severity severity = Severity::Warning;
    Location where;
    std::string message;
    Cures cures;
    std::string subject; ///< The animation that it is about, where it is about one of a file's.

    std::string text(SettingNames names = nullptr) const {
        return withCures(locatedMessage(where, message), cures, names);
    }
};

/// What an operation has to say while still succeeding. Not thread-safe: each job has its own.
class Diagnostics {
public:
    void note(Location where, std::string message, Cures cures = {}) {
        add({Severity::Note, std::move(where), std::move(message), std::move(cures)});
    }
    void warn(Location where, std::string message, Cures cures = {}) {
        add({Severity::Warning, std::move(where), std::move(message), std::move(cures)});
    }
    void add(Diagnostic entry) { entries_.push_back(std::move(entry)); }
    void append(const Diagnostics& other) { entries_.insert(entries_.end(), other.all().begin(), other.all().end()); }

    const std::vector<Diagnostic>& all() const { return entries_; }

    /// True when one has this place and message.
    bool has(const Location& where, std::string_view message) const {
        return std::ranges::any_of(entries_, [&](const Diagnostic& entry) {
            return entry.message == message && entry.where.file == where.file && entry.where.line == where.line;
        });
    }

    std::vector<std::string> warnings(SettingNames names = nullptr) const {
        std::vector<std::string> texts;
        for (const Diagnostic& entry : entries_)
            if (entry.severity == Severity::Warning)
                texts.push_back(entry.text(names));
        return texts;
    }

private:
    std::vector<Diagnostic> entries_;
};

} // namespace understudy
