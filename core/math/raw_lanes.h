#pragma once

#include <cstdint>
#include <cstring>
#include <functional>

// What wide.h is built on: the vector types of GCC and Clang, or arrays for any other compiler. Both give the same
// bits. Results go into the first parameter, as code with AVX and code without disagree on how a vector is returned.

namespace understudy {

inline constexpr int laneCount = 8;

namespace raw {

/// The operators of a vector type, as loops.
template <class T>
struct Array {
    T lanes[laneCount];

    T operator[](int lane) const { return lanes[lane]; }
    T& operator[](int lane) { return lanes[lane]; }

    template <class Result = T, class Operation>
    Array<Result> with(const Array& other, Operation operation) const {
        Array<Result> result;
        for (int lane = 0; lane < laneCount; ++lane)
            result[lane] = operation(lanes[lane], other[lane]);
        return result;
    }
    template <class Comparison>
    Array<std::int32_t> compared(const Array& other, Comparison holds) const {
        return with<std::int32_t>(other, [&](T a, T b) { return holds(a, b) ? -1 : 0; });
    }

    Array operator+(const Array& other) const { return with(other, std::plus()); }
    Array operator-(const Array& other) const { return with(other, std::minus()); }
    Array operator*(const Array& other) const { return with(other, std::multiplies()); }
    Array operator/(const Array& other) const { return with(other, std::divides()); }
    Array operator&(const Array& other) const { return with(other, std::bit_and()); }
    Array operator|(const Array& other) const { return with(other, std::bit_or()); }
    Array operator-() const {
        return with(*this, [](T a, T) { return -a; });
    }
    Array operator~() const {
        return with(*this, [](T a, T) { return ~a; });
    }
    auto operator<(const Array& other) const { return compared(other, std::less()); }
    auto operator<=(const Array& other) const { return compared(other, std::less_equal()); }
    auto operator==(const Array& other) const { return compared(other, std::equal_to()); }
};

template <class T>
void fill(Array<T>& result, T all) {
    for (T& value : result.lanes)
        value = all;
}

template <class To, class From>
void convert(Array<To>& result, const Array<From>& values) {
    for (int lane = 0; lane < laneCount; ++lane)
        result[lane] = static_cast<To>(values[lane]);
}

/// `a` where `x` is less than `y`, and `b` elsewhere.
template <class T, class Compared>
void choose(Array<T>& result, const Array<Compared>& x, const Array<Compared>& y, const Array<T>& a,
            const Array<T>& b) {
    for (int lane = 0; lane < laneCount; ++lane) {
        const T first = a[lane];
        const T second = b[lane];
        result[lane] = x[lane] < y[lane] ? first : second;
    }
}

inline bool anyBit(const Array<std::int32_t>& values) {
    std::int32_t bits = 0;
    for (const std::int32_t value : values.lanes)
        bits |= value;
    return bits != 0;
}

/// From the four floats at each `bytesOf(lane)`.
template <class BytesOf>
void loadFours(Array<float>& a, Array<float>& b, Array<float>& c, Array<float>& d, BytesOf bytesOf) {
    for (int lane = 0; lane < laneCount; ++lane) {
        float four[4];
        std::memcpy(four, bytesOf(lane), sizeof(four));
        a[lane] = four[0];
        b[lane] = four[1];
        c[lane] = four[2];
        d[lane] = four[3];
    }
}

/// And back, from the last lane to the first.
template <class BytesOf>
void storeFours(const Array<float>& a, const Array<float>& b, const Array<float>& c, const Array<float>& d,
                BytesOf bytesOf) {
    for (int lane = laneCount - 1; lane >= 0; --lane) {
        const float four[]{a[lane], b[lane], c[lane], d[lane]};
        std::memcpy(bytesOf(lane), four, sizeof(four));
    }
}

#if defined(__clang__) || __GNUC__ >= 12

template <class T, int Count>
struct VectorOf {
    using Type [[gnu::vector_size(Count * sizeof(T))]] = T;
};
template <class T>
using Lanes = typename VectorOf<T, laneCount>::Type;
using Four = VectorOf<float, 4>::Type;

template <class T>
void fill(Lanes<T>& result, T all) {
    const typename VectorOf<T, 4>::Type one{all};
    result = __builtin_shufflevector(one, one, 0, 0, 0, 0, 0, 0, 0, 0);
}

template <class To, class From>
void convert(To& result, const From& values) {
    result = __builtin_convertvector(values, To);
}

template <class Values, class Compared>
void choose(Values& result, const Compared& x, const Compared& y, const Values& a, const Values& b) {
    result = x < y ? a : b;
}

inline bool anyBit(const Lanes<std::int32_t>& values) {
    using Halves = VectorOf<std::int64_t, 2>::Type;
    const auto either = __builtin_bit_cast(Halves, __builtin_shufflevector(values, values, 0, 1, 2, 3) |
                                                       __builtin_shufflevector(values, values, 4, 5, 6, 7));
    return (either[0] | either[1]) != 0;
}

/// Within each half of the lanes, swaps the rows and the columns of a four by four matrix.
inline void transposeHalves(Lanes<float>& a, Lanes<float>& b, Lanes<float>& c, Lanes<float>& d) {
    const Lanes<float> abLow = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    const Lanes<float> abHigh = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    const Lanes<float> cdLow = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    const Lanes<float> cdHigh = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    a = __builtin_shufflevector(abLow, cdLow, 0, 1, 8, 9, 4, 5, 12, 13);
    b = __builtin_shufflevector(abLow, cdLow, 2, 3, 10, 11, 6, 7, 14, 15);
    c = __builtin_shufflevector(abHigh, cdHigh, 0, 1, 8, 9, 4, 5, 12, 13);
    d = __builtin_shufflevector(abHigh, cdHigh, 2, 3, 10, 11, 6, 7, 14, 15);
}

template <class BytesOf>
void loadFours(Lanes<float>& a, Lanes<float>& b, Lanes<float>& c, Lanes<float>& d, BytesOf bytesOf) {
    const auto load = [&](Lanes<float>& row, int lane) {
        Four low;
        Four high;
        std::memcpy(&low, bytesOf(lane), sizeof(Four));
        std::memcpy(&high, bytesOf(lane + 4), sizeof(Four));
        row = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    };
    load(a, 0);
    load(b, 1);
    load(c, 2);
    load(d, 3);
    transposeHalves(a, b, c, d);
}

template <class BytesOf>
void storeFours(const Lanes<float>& a, const Lanes<float>& b, const Lanes<float>& c, const Lanes<float>& d,
                BytesOf bytesOf) {
    Lanes<float> rows[]{a, b, c, d};
    transposeHalves(rows[0], rows[1], rows[2], rows[3]);
    const auto store = [&](int lane, const Lanes<float>& row) {
        const Four four =
            lane < 4 ? __builtin_shufflevector(row, row, 0, 1, 2, 3) : __builtin_shufflevector(row, row, 4, 5, 6, 7);
        std::memcpy(bytesOf(lane), &four, sizeof(Four));
    };
    const auto storeHalf = [&](int first) {
        store(first + 3, rows[3]);
        store(first + 2, rows[2]);
        store(first + 1, rows[1]);
        store(first, rows[0]);
    };
    storeHalf(4);
    storeHalf(0);
}

#else

template <class T>
using Lanes = Array<T>;

#endif

} // namespace raw
} // namespace understudy
