#include "core/io/amc/asf.h"

#include "core/math/euler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace understudy {
namespace {

/// Three angles about the fixed axes, and the order in which they are applied.
struct AsfAngles {
    Vec3 xyz = Vec3::Zero();
    RotationOrder applied = RotationOrder::XYZ;

    Quat rotation(bool degrees) const {
        Quat total = Quat::Identity();
        for (const Axis axis : axesOf(applied)) {
            const float angle = xyz[static_cast<int>(axis)];
            total =
                Quat(Eigen::AngleAxisf(degrees ? radians(angle) : angle, Vec3::Unit(static_cast<int>(axis)))) * total;
        }
        return total;
    }
};

struct ListedBone {
    std::string name;
    std::size_t line = 0;
    Vec3 direction = Vec3::Zero();
    std::optional<float> length;
    AsfAngles axis;
    std::vector<Freedom> freedoms;
    std::vector<std::size_t> children;
    bool attached = false;
};

class AsfParser {
public:
    explicit AsfParser(const std::filesystem::path& file) : file_(file) {
        using enum Freedom;
        bones_.push_back({.name = "root", .length = 0, .freedoms = {TX, TY, TZ, RX, RY, RZ}, .attached = true});
        byName_["root"] = 0;
    }

    AsfSkeleton parse(std::string_view text) {
        LineReader lines(text);
        std::string section;
        while (const std::optional<Line> line = lines.next()) {
            line_ = *line;
            const std::string_view word = takeAcclaimWord(line_.text);
            if (word.starts_with(':'))
                section = lowerCase(word);
            else if (!word.empty())
                readLine(section, word);
        }
        if (bones_.size() == 1)
            throw Error({file_}, "this is no ASF skeleton: it has no bones under :bonedata");
        for (const ListedBone& bone : bones_)
            if (!bone.attached)
                throw Error({file_, bone.line}, fmt::format("the bone {} is not in the :hierarchy; the file may be cut "
                                                            "short",
                                                            excerpt(bone.name)));
        return build();
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw Error({file_, line_.number}, cause); }
    std::string_view word() { return takeAcclaimWord(line_.text); }
    float number() { return acclaimNumber(word(), file_, line_.number); }

    Vec3 vector() {
        Vec3 values;
        for (float& value : values)
            value = number();
        return values;
    }

    /// A decimal comma would part one number into two, so nothing may follow the last.
    template <class Value>
    Value alone(Value value) {
        if (const std::string_view more = word(); !more.empty())
            refuse(fmt::format("expected the end of the line, not {}", excerpt(more)));
        return value;
    }

    RotationOrder order() {
        const std::string_view name = word();
        const std::optional<RotationOrder> found = name.empty() ? RotationOrder::XYZ : rotationOrderFromName(name);
        if (!found)
            refuse(fmt::format("expected an order of axes, such as XYZ, not {}", excerpt(name)));
        return *found;
    }

    std::vector<Freedom> freedoms() {
        constexpr std::array<std::string_view, 7> names{"tx", "ty", "tz", "rx", "ry", "rz", "l"};
        std::vector<Freedom> found;
        for (std::string_view name = word(); !name.empty(); name = word()) {
            const auto index = static_cast<std::size_t>(std::ranges::find(names, lowerCase(name)) - names.begin());
            if (index == names.size() || std::ranges::count(found, static_cast<Freedom>(index)) > 0)
                refuse(fmt::format("expected each of {} at most once, not {}", fmt::join(names, " "), excerpt(name)));
            found.push_back(static_cast<Freedom>(index));
        }
        return found;
    }

    /// Masses, limits, skins and the documentation say nothing of the motion.
    void readLine(std::string_view section, std::string_view first) {
        const std::string key = lowerCase(first);
        if (section == ":units")
            readUnit(key);
        else if (section == ":root")
            readRoot(key);
        else if (section == ":bonedata")
            readBone(key);
        else if (section == ":hierarchy" && key != "begin" && key != "end")
            readChildren(first);
    }

    void readUnit(std::string_view key) {
        if (key == "length")
            unitsPerInch_ = alone(number());
        else if (key == "angle")
            degrees_ = !startsWithIgnoringCase(word(), "rad");
    }

    void readRoot(std::string_view key) {
        if (key == "order")
            bones_[0].freedoms = freedoms();
        else if (key == "axis")
            bones_[0].axis.applied = order();
        else if (key == "orientation")
            bones_[0].axis.xyz = alone(vector());
        else if (key == "position")
            rootPosition_ = alone(vector());
    }

    void readBone(std::string_view key) {
        if (key == "begin") {
            if (bones_.size() == limits::joints)
                refuse(fmt::format("there are more than {} bones", limits::joints));
            bones_.push_back({.line = line_.number});
        }
        if (bones_.size() == 1)
            refuse("expected \"begin\" before a bone's data");
        ListedBone& bone = bones_.back();
        if (key == "name")
            nameBone(word());
        else if (key == "direction")
            bone.direction = alone(vector());
        else if (key == "length")
            bone.length = alone(number());
        else if (key == "axis")
            bone.axis = {vector(), order()};
        else if (key == "dof")
            bone.freedoms = freedoms();
        else if (key == "end" && (bone.name.empty() || !bone.length || (*bone.length != 0 && bone.direction.isZero(0))))
            refuse("this bone lacks its name, its direction or its length");
    }

    void nameBone(std::string_view name) {
        if (name.size() > limits::nameBytes)
            refuse(fmt::format("a bone's name has more than {} bytes", limits::nameBytes));
        if (!bones_.back().name.empty())
            refuse("a bone has a second name; a \"begin\" may be missing");
        if (!byName_.emplace(lowerCase(name), bones_.size() - 1).second)
            refuse(fmt::format("there are two bones called {}", excerpt(name)));
        bones_.back().name = name;
    }

    std::size_t boneCalled(std::string_view name) const {
        const auto found = byName_.find(lowerCase(name));
        if (found == byName_.end())
            refuse(fmt::format("the hierarchy names {}, which is no bone", excerpt(name)));
        return found->second;
    }

    void readChildren(std::string_view parentName) {
        const std::size_t parent = boneCalled(parentName);
        for (std::string_view name = word(); !name.empty(); name = word()) {
            const std::size_t child = boneCalled(name);
            if (std::exchange(bones_[child].attached, true))
                refuse(fmt::format("the bone {} is given a second parent", excerpt(name)));
            bones_[parent].children.push_back(child);
        }
    }

    void addJoint(const ListedBone& bone, JointIndex parent, const Vec3& offset, int depth, std::vector<Joint>& joints,
                  AsfSkeleton& result) const {
        if (depth > limits::depth)
            throw Error({file_, bone.line}, fmt::format("bones are nested more than {} deep", limits::depth));
        const auto own = static_cast<JointIndex>(joints.size());
        const Vec3 direction = directionOr(bone.direction, Vec3::Zero());
        const Vec3 end = direction * bone.length.value_or(0);
        joints.push_back(
            {bone.name, parent, {Quat::Identity(), offset}, bone.children.empty() ? std::optional(end) : std::nullopt});
        result.bones.push_back({bone.freedoms, bone.axis.rotation(degrees_), direction});
        for (const std::size_t child : bone.children)
            addJoint(bones_[child], own, end, depth + 1, joints, result);
    }

    AsfSkeleton build() const {
        constexpr double metresPerInch = 0.0254;
        AsfSkeleton result{.metresPerUnit = unitsPerInch_ > 0 ? metresPerInch / unitsPerInch_ : 0, .degrees = degrees_};
        std::vector<Joint> joints;
        addJoint(bones_[0], noJoint, rootPosition_, 1, joints, result);
        if (joints.size() < bones_.size())
            throw Error({file_},
                        "the :hierarchy has bones that hang from each other in a circle, and not from the root");
        result.skeleton = Skeleton(std::move(joints));
        return result;
    }

    const std::filesystem::path& file_;
    Line line_; ///< What is left of it.
    std::vector<ListedBone> bones_;
    std::map<std::string, std::size_t> byName_; ///< In lower case.
    Vec3 rootPosition_ = Vec3::Zero();
    double unitsPerInch_ = 1;
    bool degrees_ = true;
};

} // namespace

std::string_view takeAcclaimWord(std::string_view& line) {
    const auto separates = [](char c) { return isSpace(c) || c == ',' || c == '(' || c == ')'; };
    const auto* const start = std::ranges::find_if_not(line, separates);
    const auto* const end = std::find_if(start, line.end(), [&](char c) { return separates(c) || c == '#'; });
    line = {end, line.end()};
    return {start, end};
}

float acclaimNumber(std::string_view word, const std::filesystem::path& file, std::size_t line) {
    const std::optional<double> value = parseNumber(word);
    if (!value || std::abs(*value) > limits::magnitude)
        throw Error({file, line}, word.empty() ? "a number is missing at the end of this line"
                                               : fmt::format("expected a number, not {}", excerpt(word)));
    return static_cast<float>(*value);
}

AsfSkeleton parseAsf(std::string_view text, const std::filesystem::path& file) {
    return AsfParser(file).parse(text);
}

} // namespace understudy
