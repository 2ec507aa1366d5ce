#pragma once

#include "core/live/osc.h"
#include "core/rig/role.h"

#include <bitset>
#include <span>

// The messages of the VMC protocol. Outside this file they are in core's axes, with core's roles.
namespace understudy {

class BoneSet {
public:
    bool has(Role role) const { return bits_[static_cast<std::size_t>(role)]; }
    void set(Role role, bool present = true) { bits_[static_cast<std::size_t>(role)] = present; }
    int size() const { return static_cast<int>(bits_.count()); }
    bool includes(const BoneSet& other) const { return (other.bits_ & ~bits_).none(); }
    bool meets(const BoneSet& other) const { return (other.bits_ & bits_).any(); }
    bool operator==(const BoneSet&) const = default;

private:
    std::bitset<enumCount<Role>> bits_;
};

/// A body, or the part of one that a packet has.
struct VmcPose {
    std::optional<Transform> root;    ///< In the world. The hips are relative to it.
    EnumArray<Role, Transform> bones; ///< Each relative to the nearest above it that the sender's avatar has.
    BoneSet sent;

    bool empty() const { return !root && sent.size() == 0; }
};

struct ExpressionValue {
    std::string name; ///< As it is sent.
    float value = 0;
};
using Expressions = std::vector<ExpressionValue>;

inline constexpr std::size_t mostExpressions = 512;
inline constexpr std::size_t mostExpressionNameBytes = 128;

/// Changes the value of that name, or adds it unless there are mostExpressions already.
void setExpression(Expressions& all, std::string_view name, float value);

struct VmcPacket {
    VmcPose pose;
    Expressions expressions;
    bool applies = false;         ///< The expressions so far are to be shown.
    std::optional<float> seconds; ///< By the sender's clock.
    bool damaged = false;         ///< Some of it is no OSC, or has unusable values. The rest is here.
};

class VmcReader {
public:
    /// Any bytes will do. Messages that say nothing of a body or a face are passed over.
    VmcPacket read(std::string_view datagram);

private:
    bool readMessage(const OscMessage& message, VmcPacket& packet);
    std::optional<Role> roleOfBone(std::string_view name);

    /// The protocol has Unity's names, whose proximal thumb bone is VRM 1.0's metacarpal. Some senders use VRM 1.0's.
    bool hasVrm1Thumbs_ = false;
};

/// One bundle: the root, the bones, the status and the time. It is under 6 KB.
std::string poseDatagram(const VmcPose& pose, double seconds);
/// Bundles of at most 8 KB, the last of which applies the values.
std::vector<std::string> expressionDatagrams(std::span<const ExpressionValue> expressions);

} // namespace understudy
