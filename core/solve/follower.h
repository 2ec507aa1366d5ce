#pragma once

#include <limits>
#include <type_traits>

namespace understudy {

/// The time since the frame before, for a live frame that has none before it.
inline constexpr float noPast = std::numeric_limits<float>::infinity();

/// Smooths a live value from its past alone. It is critically damped, so it never overshoots.
template <class Value>
class Follower {
public:
    /// Moves on by `seconds`, toward `wanted`. It is `lag` seconds behind a value that changes steadily.
    const Value& follow(const Value& wanted, float seconds, double lag) {
        const auto kept = seconds == noPast ? 0.0F : static_cast<float>(lag / (lag + 2 * seconds));
        halfway_ = settled(wanted + (halfway_ - wanted) * kept);
        value_ = settled(halfway_ + (value_ - halfway_) * kept);
        return value_;
    }

    const Value& value() const { return value_; }

private:
    /// A value that dies away for ever would end as a denormal number, which is very slow to compute with.
    static Value settled(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>)
            return (value + 1e-20F) - 1e-20F;
        else
            return ((value.array() + 1e-20F) - 1e-20F).matrix();
    }

    static Value zero() {
        if constexpr (std::is_arithmetic_v<Value>)
            return 0;
        else
            return Value::Zero();
    }

    Value halfway_ = zero();
    Value value_ = zero();
};

} // namespace understudy
