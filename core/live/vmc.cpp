#include "core/live/vmc.h"

#include "core/base/text.h"

#include <lo/lo.h>

namespace understudy {
namespace {

constexpr const char* rootAddress = "/VMC/Ext/Root/Pos";
constexpr const char* boneAddress = "/VMC/Ext/Bone/Pos";
constexpr const char* valueAddress = "/VMC/Ext/Blend/Val";
constexpr const char* applyAddress = "/VMC/Ext/Blend/Apply";
constexpr const char* statusAddress = "/VMC/Ext/OK";
constexpr const char* timeAddress = "/VMC/Ext/T";

constexpr float furthestPlace = 5000; ///< Metres.

/// Unity's X is a character's right, and core's its left. This converts either way.
Transform mirroredInX(const Transform& transform) {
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

/// The arguments of a message. One of a wrong type counts as missing.
class Arguments {
public:
    // liblo only reads the bytes.
    explicit Arguments(std::string_view bytes)
        : message_(lo_message_deserialise(const_cast<char*>(bytes.data()), bytes.size(), nullptr), lo_message_free) {}

    std::optional<std::string_view> text(int index) const {
        if (lo_is_string_type(typeOf(index)) == 0)
            return std::nullopt;
        return reinterpret_cast<const char*>(lo_message_get_argv(message_.get())[index]);
    }

    /// NaN for one that is missing.
    float number(int index) const {
        if (lo_is_numerical_type(typeOf(index)) == 0)
            return std::numeric_limits<float>::quiet_NaN();
        return static_cast<float>(lo_hires_val(typeOf(index), lo_message_get_argv(message_.get())[index]));
    }

    /// That which follows the name. The scale and offset that may follow a root's are for mixed reality alone.
    std::optional<Transform> transform() const {
        const Vec3 place(number(1), number(2), number(3));
        const Quat rotation(number(7), number(4), number(5), number(6));
        if (!(place.norm() < furthestPlace && rotation.norm() > 1e-3F && rotation.norm() < 1e3F))
            return std::nullopt;
        return mirroredInX({rotation.normalized(), place});
    }

private:
    lo_type typeOf(int index) const {
        const bool present = message_ && index < lo_message_get_argc(message_.get());
        return present ? static_cast<lo_type>(lo_message_get_types(message_.get())[index]) : LO_NIL;
    }

    std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> message_;
};

class Bundle {
public:
    /// The bundle owns the message. `address` outlives it.
    lo_message add(const char* address) {
        lo_message message = lo_message_new();
        lo_bundle_add_message(bundle_.get(), address, message);
        return message;
    }

    void addTransform(const char* address, const char* name, const Transform& transform) {
        lo_message message = add(address);
        lo_message_add_string(message, name);
        const Transform inUnity = mirroredInX(transform);
        for (const float value : inUnity.translation)
            lo_message_add_float(message, value);
        for (const float value : inUnity.rotation.coeffs())
            lo_message_add_float(message, value);
    }

    std::string bytes() const {
        std::string bytes(lo_bundle_length(bundle_.get()), '\0');
        lo_bundle_serialise(bundle_.get(), bytes.data(), nullptr);
        return bytes;
    }

private:
    std::unique_ptr<std::remove_pointer_t<lo_bundle>, decltype(&lo_bundle_free_recursive)> bundle_{
        lo_bundle_new(lo_timetag{0, 1}), lo_bundle_free_recursive}; // That time means "at once".
};

} // namespace

void setExpression(Expressions& all, std::string_view name, float value) {
    if (const auto known = std::ranges::find(all, name, &ExpressionValue::name); known != all.end())
        known->value = value;
    else if (all.size() < mostExpressions)
        all.push_back({std::string(name), value});
}

VmcPacket VmcReader::read(std::string_view datagram) {
    VmcPacket packet;
    readElement(datagram, 0, packet);
    return packet;
}

// liblo opens a bundle only for a server of its own. A bundle's time is ignored, as senders fill it in carelessly.
void VmcReader::readElement(std::string_view bytes, int depth, VmcPacket& packet) {
    constexpr int deepest = 8;
    constexpr std::size_t headerBytes = 16;
    constexpr std::size_t sizeBytes = 4;
    const std::string_view address = bytes.substr(0, bytes.find('\0'));
    if (address != "#bundle" || bytes.size() < headerBytes || depth > deepest) {
        packet.damaged |= !address.starts_with('/') || !readMessage(address, bytes, packet);
        return;
    }
    bytes.remove_prefix(headerBytes);
    while (bytes.size() > sizeBytes) {
        std::size_t size = 0;
        for (const unsigned char byte : bytes.substr(0, sizeBytes))
            size = size << 8U | byte;
        if (size > bytes.size() - sizeBytes)
            break;
        readElement(bytes.substr(sizeBytes, size), depth + 1, packet);
        bytes.remove_prefix(sizeBytes + size);
    }
    packet.damaged |= !bytes.empty();
}

/// Returns false for one that is damaged.
bool VmcReader::readMessage(std::string_view address, std::string_view bytes, VmcPacket& packet) {
    packet.applies |= address == applyAddress;
    if (address == timeAddress) {
        const float seconds = Arguments(bytes).number(0);
        if (std::isfinite(seconds))
            packet.seconds = seconds;
        return std::isfinite(seconds);
    }
    if (address != valueAddress && address != rootAddress && address != boneAddress)
        return true;
    const Arguments arguments(bytes);
    const std::optional<std::string_view> name = arguments.text(0);
    if (!name)
        return false;
    if (address == valueAddress) {
        const bool usable = std::isfinite(arguments.number(1)) && name->size() <= mostExpressionNameBytes &&
                            validUtf8(std::string(*name)) == *name;
        if (usable)
            setExpression(packet.expressions, *name, arguments.number(1));
        return usable;
    }
    const std::optional<Transform> transform = arguments.transform();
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
    Bundle bundle;
    bundle.addTransform(rootAddress, "root", pose.root.value_or(Transform()));
    for (const Role role : allOf<Role>())
        if (pose.sent.has(role))
            bundle.addTransform(boneAddress, boneNames()[role].c_str(), pose.bones[role]);
    lo_message_add_int32(bundle.add(statusAddress), 1);
    lo_message_add_float(bundle.add(timeAddress), static_cast<float>(seconds));
    return bundle.bytes();
}

std::vector<std::string> expressionDatagrams(std::span<const ExpressionValue> expressions) {
    constexpr std::size_t mostInOne = 48; // With names of mostExpressionNameBytes, they make 8 KB.
    std::vector<std::string> datagrams;
    do {
        Bundle bundle;
        const std::size_t count = std::min(mostInOne, expressions.size());
        for (const ExpressionValue& expression : expressions.first(count)) {
            lo_message message = bundle.add(valueAddress);
            lo_message_add_string(message, expression.name.c_str());
            lo_message_add_float(message, expression.value);
        }
        expressions = expressions.subspan(count);
        if (expressions.empty())
            bundle.add(applyAddress);
        datagrams.push_back(bundle.bytes());
    } while (!expressions.empty());
    return datagrams;
}

} // namespace understudy
