#pragma once

#include "core/math/transform.h"

#include <span>

// Points are skinned and tested eight at a time, in loops that the compiler turns into vector instructions.
namespace understudy {

inline constexpr int packetSize = 8;

/// A number for each point of a packet.
using PacketValues = Eigen::Array<float, packetSize, 1>;
/// A bit for each.
using PacketMask = unsigned;

/// As std::min and std::max, whose references keep a loop from being vectorised.
constexpr float lesser(float a, float b) {
    return a < b ? a : b;
}
constexpr float greater(float a, float b) {
    return a > b ? a : b;
}

struct Packet {
    std::array<PacketValues, 3> axes;

    static Packet allAt(const Vec3& point) {
        return {
            {PacketValues::Constant(point.x()), PacketValues::Constant(point.y()), PacketValues::Constant(point.z())}};
    }

    Vec3 operator[](int lane) const { return {axes[0][lane], axes[1][lane], axes[2][lane]}; }
    void set(int lane, const Vec3& point) {
        for (int axis = 0; axis < 3; ++axis)
            axes[axis][lane] = point[axis];
    }
    Vec3 lowCorner() const { return {axes[0].minCoeff(), axes[1].minCoeff(), axes[2].minCoeff()}; }
    Vec3 highCorner() const { return {axes[0].maxCoeff(), axes[1].maxCoeff(), axes[2].maxCoeff()}; }
};

/// Empty for no packets.
inline Eigen::AlignedBox3f boxAround(std::span<const Packet> packets) {
    Packet low = Packet::allAt(Vec3::Constant(std::numeric_limits<float>::max()));
    Packet high = Packet::allAt(Vec3::Constant(std::numeric_limits<float>::lowest()));
    for (const Packet& points : packets)
        for (int axis = 0; axis < 3; ++axis)
            for (int lane = 0; lane < packetSize; ++lane) {
                low.axes[axis][lane] = lesser(low.axes[axis][lane], points.axes[axis][lane]);
                high.axes[axis][lane] = greater(high.axes[axis][lane], points.axes[axis][lane]);
            }
    return {low.lowCorner(), high.highCorner()};
}

constexpr std::size_t packetsFor(std::size_t items) {
    return (items + packetSize - 1) / packetSize;
}

/// Orders the items so that each eight lie close together, and each eight of those, and so on. An item has a `centre`.
template <class Item>
void sortIntoPackets(std::span<Item> items) {
    if (items.size() <= packetSize)
        return;
    std::size_t group = packetSize;
    while (group * packetSize < items.size())
        group *= packetSize;
    const std::size_t half = (items.size() + group - 1) / group / 2 * group;
    Eigen::AlignedBox3f spread;
    for (const Item& item : items)
        spread.extend(item.centre);
    int axis = 0;
    spread.sizes().maxCoeff(&axis);
    std::nth_element(items.begin(), items.begin() + half, items.end(),
                     [axis](const Item& a, const Item& b) { return a.centre[axis] < b.centre[axis]; });
    sortIntoPackets(items.first(half));
    sortIntoPackets(items.subspan(half));
}

} // namespace understudy
