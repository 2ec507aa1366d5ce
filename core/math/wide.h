#pragma once

#include "core/base/vectorised.h"
#include "core/math/raw_lanes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <type_traits>
#include <utility>

// A wide value is eight values side by side, one in each lane, on which one instruction works. The solve keeps a frame
// in each lane. Every operation here is exactly rounded, so every instruction set gives the same bits.

namespace understudy {

template <class T>
struct Wide;
using WideFloat = Wide<float>;
using WideInt = Wide<std::int32_t>;

// Copying is written out for two reasons. These types are then passed in memory, and not in registers about which code
// with AVX and code without would disagree. And GCC would otherwise copy them in halves.

/// A truth in each lane.
struct alignas(32) WideMask {
    using Raw = raw::Lanes<std::int32_t>;
    Raw raw; ///< All bits set, or none.

    WideMask() = default;
    WideMask(bool all) : raw(all ? ~Raw{} : Raw{}) {}
    explicit WideMask(const Raw& lanes) : raw(lanes) {}
    WideMask(const WideMask& other) : raw(other.raw) {}
    WideMask& operator=(const WideMask& other) {
        raw = other.raw;
        return *this;
    }

    /// The first `count` lanes.
    static WideMask first(int count) {
        Raw counts;
        raw::fill(counts, count);
        return WideMask(Raw{0, 1, 2, 3, 4, 5, 6, 7} < counts);
    }
    static WideMask only(int lane) { return first(lane + 1) && !first(lane); }

    bool operator[](int lane) const { return raw[lane] != 0; }
    friend WideMask operator&&(const WideMask& a, const WideMask& b) { return WideMask(a.raw & b.raw); }
    friend WideMask operator||(const WideMask& a, const WideMask& b) { return WideMask(a.raw | b.raw); }
    friend WideMask operator!(const WideMask& a) { return WideMask(~a.raw); }
};

inline bool anyLane(const WideMask& mask) {
    return raw::anyBit(mask.raw);
}

/// The first lane that is set. There is one.
inline int firstLane(const WideMask& mask) {
    int lane = 0;
    while (!mask[lane])
        ++lane;
    return lane;
}

template <class Visit>
void forEachLane(const WideMask& mask, Visit visit) {
    for (int lane = 0; lane < laneCount; ++lane)
        if (mask[lane])
            visit(lane);
}

template <class T>
struct alignas(32) Wide {
    using Raw = raw::Lanes<T>;
    Raw raw;

    Wide() = default;
    Wide(T all) { raw::fill(raw, all); }
    explicit Wide(const Raw& lanes) : raw(lanes) {}
    Wide(const Wide& other) : raw(other.raw) {}
    Wide& operator=(const Wide& other) {
        raw = other.raw;
        return *this;
    }

    /// From 32 bytes at any alignment, and back.
    static Wide load(const void* bytes) {
        Wide wide;
        std::memcpy(&wide.raw, bytes, sizeof(Raw));
        return wide;
    }
    void store(void* bytes) const { std::memcpy(bytes, &raw, sizeof(Raw)); }

    T operator[](int lane) const { return raw[lane]; }
    void set(int lane, T value) { raw[lane] = value; }

    friend Wide operator+(const Wide& a, const Wide& b) { return Wide(a.raw + b.raw); }
    friend Wide operator-(const Wide& a, const Wide& b) { return Wide(a.raw - b.raw); }
    friend Wide operator*(const Wide& a, const Wide& b) { return Wide(a.raw * b.raw); }
    friend Wide operator/(const Wide& a, const Wide& b) { return Wide(a.raw / b.raw); }
    friend Wide operator-(const Wide& a) { return Wide(-a.raw); }
    Wide& operator+=(const Wide& other) { return *this = *this + other; }
    Wide& operator-=(const Wide& other) { return *this = *this - other; }
    Wide& operator*=(const Wide& other) { return *this = *this * other; }

    friend WideMask operator<(const Wide& a, const Wide& b) { return WideMask(a.raw < b.raw); }
    friend WideMask operator<=(const Wide& a, const Wide& b) { return WideMask(a.raw <= b.raw); }
    friend WideMask operator>(const Wide& a, const Wide& b) { return b < a; }
    friend WideMask operator>=(const Wide& a, const Wide& b) { return b <= a; }
    friend WideMask operator==(const Wide& a, const Wide& b) { return WideMask(a.raw == b.raw); }
    friend WideMask operator!=(const Wide& a, const Wide& b) { return !(a == b); }

    /// `a` in the mask's lanes, and `b` in the others.
    friend Wide where(const WideMask& mask, const Wide& a, const Wide& b) {
        return chosen(mask.raw, WideMask::Raw{}, a, b);
    }
    friend Wide min(const Wide& a, const Wide& b) { return chosen(b.raw, a.raw, b, a); }
    friend Wide max(const Wide& a, const Wide& b) { return chosen(a.raw, b.raw, b, a); }
    friend Wide clamp(const Wide& x, const Wide& least, const Wide& most) { return min(max(x, least), most); }

private:
    template <class Compared>
    static Wide chosen(const Compared& x, const Compared& y, const Wide& ifLess, const Wide& otherwise) {
        Wide result;
        raw::choose(result.raw, x, y, ifLess.raw, otherwise.raw);
        return result;
    }
};

// With these, and `using std::min` and the like, one template serves a float and a WideFloat.
inline bool anyLane(bool truth) {
    return truth;
}
template <class Value>
Value where(bool truth, const Value& a, const std::type_identity_t<Value>& b) {
    return truth ? a : b;
}

template <class Mask>
bool allLanes(const Mask& mask) {
    return !anyLane(!mask);
}

/// `valueAt(lane)` in each lane.
template <class ValueAt>
auto eachLane(ValueAt valueAt) {
    using Value = std::decay_t<decltype(valueAt(0))>;
    using Result = std::conditional_t<std::is_floating_point_v<Value>, WideFloat, WideInt>;
    static_assert(std::is_arithmetic_v<Value> && sizeof(Value) <= sizeof(float));
    const Result all(typename Result::Raw{valueAt(0), valueAt(1), valueAt(2), valueAt(3), valueAt(4), valueAt(5),
                                          valueAt(6), valueAt(7)});
    if constexpr (std::is_same_v<Value, bool>)
        return all != 0;
    else
        return all;
}

/// Toward zero.
inline WideInt truncated(const WideFloat& x) {
    WideInt result;
    raw::convert(result.raw, x.raw);
    return result;
}

inline WideFloat toFloat(const WideInt& x) {
    WideFloat result;
    raw::convert(result.raw, x.raw);
    return result;
}

// These are templates only so that a plain number never turns into a wide one to call them.

template <class T>
Wide<T> sqrt(const Wide<T>& x) {
    Wide<T> root;
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 // Left whole, the loop becomes one instruction.
#endif
    for (int lane = 0; lane < laneCount; ++lane)
        root.raw[lane] = std::sqrt(x.raw[lane]);
    return root;
}

template <class T>
Wide<T> abs(const Wide<T>& x) {
    const WideInt bits(WideInt::load(&x.raw).raw & WideInt(0x7FFFFFFF).raw);
    return Wide<T>::load(&bits.raw);
}

/// To about a float's precision. The angle is folded to within 22.5 degrees of zero, where a series serves.
template <class T>
Wide<T> atan2(const Wide<T>& y, const Wide<T>& x) {
    constexpr float quarter = std::numbers::pi_v<float> / 2;
    const WideFloat small = min(abs(x), abs(y));
    const WideFloat large = max(abs(x), abs(y)) + 1e-30F;
    const WideMask diagonal = small > large * (std::numbers::sqrt2_v<float> - 1);
    const WideFloat t = where(diagonal, small - large, small) / where(diagonal, small + large, large);
    const WideFloat s = t * t;
    WideFloat angle = t + t * s * (-0.333329491F + s * (0.199777106F + s * (-0.138776856F + s * 0.0805374450F)));
    angle = where(diagonal, angle + quarter / 2, angle);
    angle = where(abs(y) > abs(x), quarter - angle, angle);
    angle = where(x < 0, 2 * quarter - angle, angle);
    return where(y < 0, -angle, angle);
}

template <class T>
Wide<T> acos(const Wide<T>& x) {
    return atan2(sqrt((1 - x) * (1 + x)), x);
}

/// To about a float's precision, for an `x` that is held between -80 and 80.
template <class T>
Wide<T> exp(const Wide<T>& x) {
    constexpr float rounder = 0x1.8p23F;
    const WideFloat held = clamp(x, -80, 80);
    const WideFloat doublings = (held * std::numbers::log2e_v<float> + rounder) - rounder;
    const WideFloat r = held - doublings * 0.693359375F + doublings * 2.12194440e-4F;
    const WideFloat series =
        1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
    const WideInt power = (truncated(doublings) + 127) * (1 << 23); // The bits of a float.
    return series * WideFloat::load(&power.raw);
}

/// As the plain one in transform.h.
template <class T>
Wide<T> smoothStep(const std::type_identity_t<Wide<T>>& from, const std::type_identity_t<Wide<T>>& to,
                   const Wide<T>& x) {
    const WideFloat t = clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/// `a` at 0 and `b` at 1.
template <class T>
Wide<T> lerp(const std::type_identity_t<Wide<T>>& a, const std::type_identity_t<Wide<T>>& b, const Wide<T>& share) {
    return a * (1 - share) + b * share;
}

/// Four floats for each lane.
struct WideFour {
    WideFloat a;
    WideFloat b;
    WideFloat c;
    WideFloat d;

    /// From the 16 bytes at each `bytesOf(lane)`.
    template <class BytesOf>
    static WideFour load(BytesOf bytesOf) {
        WideFour four;
        raw::loadFours(four.a.raw, four.b.raw, four.c.raw, four.d.raw, bytesOf);
        return four;
    }

    /// And back, from the last lane to the first. So where lanes share a place, the first of them is what stays.
    template <class BytesOf>
    void store(BytesOf bytesOf) const {
        raw::storeFours(a.raw, b.raw, c.raw, d.raw, bytesOf);
    }
};

} // namespace understudy
