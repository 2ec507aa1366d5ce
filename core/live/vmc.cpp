#include "core/live/vmc.h"

#include "core/base/text.h"

namespace understudy {
namespace {

constexpr std::string_view rootAddress = "/VMC/Ext/Root/Pos";
constexpr std::string_view boneAddress = "/VMC/Ext/Bone/Pos";
constexpr std::string_view valueAddress = "/VMC/Ext/Blend/Val";
constexpr std::string_view applyAddress = "/VMC/Ext/Blend/Apply";
constexpr std::string_view statusAddress = "/VMC/Ext/OK";
constexpr std::string_view timeAddress = "/VMC/Ext/T";

constexpr float furthestPlace = 5000; ///< Metres.

/// Unity's X is a character's right, and core's its left. This converts either way.
Transform otherHanded(const Transform& transform) {
    const Quat& q = transform.rotation;
    const Vec3& p = transform.translation;
    return {Quat(q.w(), q.x(), -q.y(), -q.z()), Vec3(-p.x(), p.y(), p.z())};
}

/// As Unity's HumanBodyBones has them.
const EnumArray<Role, std::string>& boneNames() {
    static const EnumArray<Role, std::string> names = [] {
        EnumArray<Role, std::string> all;
        for (const Role role : allOf<Role>()) {
            all[role] = roleName(role);
            all[role].front() += 'A' - 'a';
        }
        for (const Side side : allOf<Side>()) {
            const std::string thumb = side == Side::Left ? "LeftThumb" : "RightThumb";
            all[onSide(Role::LeftThumbMetacarpal, side)] = thumb + "Proximal";
            all[onSide(Role::LeftThumbProximal, side)] = thumb + "Intermediate";
        }
        return all;
    }();
    return names;
}

/// Null for one that is missing, or of another type.
template <class Type>
const Type* argumentOf(const OscMessage& message, std::size_t index) {
    return index < message.arguments.size() ? std::get_if<Type>(&message.arguments[index]) : nullptr;
}

/// NaN for one that is missing.
float numberOf(const OscMessage& message, std::size_t index) {
    const auto* number = argumentOf<float>(message, index);
    return number ? *number : std::numeric_limits<float>::quiet_NaN();
}

/// That which follows the name. The scale and offset that may follow a root's are for mixed reality alone.
std::optional<Transform> transformOf(const OscMessage& message) {
    const auto number = [&](std::size_t index) { return numberOf(message, index); };
    const Vec3 place(number(1), number(2), number(3));
    const Quat rotation(number(7), number(4), number(5), number(6));
    if (!(place.norm() < furthestPlace && rotation.norm() > 1e-3F && rotation.norm() < 1e3F))
        return std::nullopt;
    return otherHanded({rotation.normalized(), place});
}

void addTransform(OscBundle& bundle, std::string_view address, std::string_view name, const Transform& transform) {
    const auto [q, p] = otherHanded(transform);
    bundle.add(address, {name, p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w()});
}

} // namespace

void setExpression(Expressions& all, std::string_view name, float value) {
    if (const auto known = std::ranges::find(all, name, &ExpressionValue::name); known != all.end())
        known->value = value;
    else if (all.size() < mostExpressions)
        all.push_back({std::string(name), value});
}

VmcPacket VmcReader::read(std::string_view datagram) {
    VmcPacket packet;
    if (!readOsc(datagram, [&](const OscMessage& message) { packet.damaged |= !readMessage(message, packet); }))
        packet.damaged = true;
    return packet;
}

/// Returns false for one that is damaged.
bool VmcReader::readMessage(const OscMessage& message, VmcPacket& packet) {
    const std::string_view address = message.address;
    packet.applies |= address == applyAddress;
    if (address == timeAddress) {
        const float seconds = numberOf(message, 0);
        if (std::isfinite(seconds))
            packet.seconds = seconds;
        return std::isfinite(seconds);
    }
    if (address != valueAddress && address != rootAddress && address != boneAddress)
        return true;
    const auto* name = argumentOf<std::string_view>(message, 0);
    if (!name)
        return false;
    if (address == valueAddress) {
        const bool usable = std::isfinite(numberOf(message, 1)) && name->size() <= mostExpressionNameBytes &&
                            validUtf8(std::string(*name)) == *name;
        if (usable)
            setExpression(packet.expressions, *name, numberOf(message, 1));
        return usable;
    }
    const std::optional<Transform> transform = transformOf(message);
    if (!transform)
        return false;
    if (address == rootAddress) {
        packet.pose.root = transform;
    } else if (const std::optional<Role> role = roleOfBone(*name)) {
        packet.pose.bones[*role] = *transform;
        packet.pose.sent.set(*role);
    }
    return true;
}

std::optional<Role> VmcReader::roleOfBone(std::string_view name) {
    for (const Side side : allOf<Side>()) {
        const Role first = onSide(Role::LeftThumbMetacarpal, side);
        const Role second = onSide(Role::LeftThumbProximal, side);
        if (equalsIgnoringCase(name, roleName(first))) {
            hasVrm1Thumbs_ = true;
            return first;
        }
        if (equalsIgnoringCase(name, boneNames()[second]))
            hasVrm1Thumbs_ = false;
        if (hasVrm1Thumbs_ && equalsIgnoringCase(name, roleName(second)))
            return second;
    }
    for (const Role role : allOf<Role>())
        if (equalsIgnoringCase(name, boneNames()[role]))
            return role;
    return std::nullopt;
}

std::string poseDatagram(const VmcPose& pose, double seconds) {
    OscBundle bundle;
    addTransform(bundle, rootAddress, "root", pose.root.value_or(Transform()));
    for (const Role role : allOf<Role>())
        if (pose.sent.has(role))
            addTransform(bundle, boneAddress, boneNames()[role], pose.bones[role]);
    bundle.add(statusAddress, {1});
    bundle.add(timeAddress, {static_cast<float>(seconds)});
    return bundle.bytes();
}

std::vector<std::string> expressionDatagrams(std::span<const ExpressionValue> expressions) {
    constexpr std::size_t mostInOne = 48; // With names of mostExpressionNameBytes, they make 8 KB.
    std::vector<std::string> datagrams;
    do {
        OscBundle bundle;
        const std::size_t count = std::min(mostInOne, expressions.size());
        for (const ExpressionValue& expression : expressions.first(count))
            bundle.add(valueAddress, {expression.name, expression.value});
        expressions = expressions.subspan(count);
        if (expressions.empty())
            bundle.add(applyAddress);
        datagrams.push_back(bundle.bytes());
    } while (!expressions.empty());
    return datagrams;
}

} // namespace understudy
