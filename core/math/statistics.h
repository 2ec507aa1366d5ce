#pragma once

#include "core/math/transform.h"

#include <cmath>
#include <functional>
#include <vector>

namespace understudy {

/// The value that `fraction` of the items' measures lie below. Only finite ones count; with none, it is 0.
template <class Items, class Measure = std::identity>
float quantile(const Items& items, float fraction, Measure measure = {}) {
    std::vector<float> values;
    values.reserve(std::size(items));
    for (const auto& item : items)
        if (const float value = measure(item); std::isfinite(value))
            values.push_back(value);
    if (values.empty())
        return 0;
    const auto place = values.begin() + std::lround(fraction * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

template <class Items, class Measure>
float medianOver(const Items& items, Measure measure) {
    return quantile(items, 0.5F, measure);
}

/// The median of each coordinate, over the items whose measure is finite.
template <class Items, class Measure = std::identity>
Vec3 medianVectorOver(const Items& items, Measure measure = {}) {
    std::vector<Vec3> values;
    for (const auto& item : items)
        if (const Vec3& value = measure(item); value.allFinite())
            values.push_back(value);
    const auto along = [&](int axis) { return medianOver(values, [&](const Vec3& value) { return value[axis]; }); };
    return {along(0), along(1), along(2)};
}

/// Zero when there are no items.
template <class Items, class Measure = std::identity>
Vec3 meanVectorOver(const Items& items, Measure measure = {}) {
    Vec3 sum = Vec3::Zero();
    for (const auto& item : items)
        sum += std::invoke(measure, item);
    return sum / std::max(static_cast<float>(std::size(items)), 1.0F);
}

} // namespace understudy
