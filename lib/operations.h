#pragma once

#include "core/base/parallel.h"
#include "lib/attempt.h"
#include "lib/options/export_job.h"
#include "understudy/settings.h"

namespace understudy::api {

/// The options of an operation, whose setters work on `job`.
std::vector<options::OptionGroup> optionsOf(Operation operation, options::ExportJob& job);

/// Calls the setters, and throws UsageError. A take that is a value is given by the name that `nameOf` returns.
void applySettings(Operation operation, const Settings& settings, options::ExportJob& job,
                   const std::function<std::string(const Take&)>& nameOf = {});

/// Applies the settings, and then does `work` on as many threads as they allow.
template <class Work>
auto withSettings(Operation operation, const Settings& settings, options::ExportJob& job, Work work,
                  const std::function<std::string(const Take&)>& nameOf = {}) {
    return attempted(job.diagnostics, [&] {
        applySettings(operation, settings, job, nameOf);
        std::optional<std::invoke_result_t<Work>> value;
        withThreads(job.threads, [&] { value = work(); });
        return std::move(*value);
    });
}

} // namespace understudy::api
