#pragma once

#include "core/base/diagnostics.h"

#include <memory>
#include <optional>
#include <utility>

namespace understudy {

/// A step's value, or why there is none.
template <class Value>
struct Attempt {
    std::shared_ptr<const Value> value;
    Diagnostics diagnostics;
    std::optional<Error> error;

    /// Passes the diagnostics on, and throws the error.
    void report(Diagnostics& into) const {
        into.append(diagnostics);
        if (error)
            throw Error(*error);
    }
};

template <class Value>
using AttemptPtr = std::shared_ptr<const Attempt<Value>>;

/// `make` takes the diagnostics, and returns a Value or an optional one.
template <class Value, class Make>
Attempt<Value> attempt(Make make) {
    Attempt<Value> outcome;
    try {
        if (std::optional<Value> value = make(outcome.diagnostics))
            outcome.value = std::make_shared<Value>(std::move(*value));
    } catch (const Error& error) {
        outcome.error = error;
    }
    return outcome;
}

/// The value itself when nobody else has it, and otherwise a copy. Every step makes its value as a mutable object.
template <class Value>
Value usedUp(std::shared_ptr<const Value>&& given) {
    const std::shared_ptr<Value> value = std::const_pointer_cast<Value>(std::exchange(given, nullptr));
    if (value.use_count() == 1)
        return std::move(*value);
    return *value;
}

} // namespace understudy
