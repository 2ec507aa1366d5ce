#include "core/io/robot/trainer_files.h"

#include "core/base/csv.h"
#include "core/base/fixed_format.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/npz/npz_archive.h"
#include "core/math/rotation.h"
#include "core/robot/hinge_angles.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::size_t rootColumns = 7;

/// A clip as a robot can play it.
struct RobotMotion {
    const Robot& robot;
    HingeAngles angles;
    std::vector<Transform> roots; ///< In the trainers' world.
    double frameTime;
};

RobotMotion motionOf(const std::filesystem::path& file, const Character& character, const Clip& given,
                     Diagnostics& diagnostics) {
    const Robot* robot = robotOf(character);
    if (robot == nullptr)
        throw Error({file}, character.robot
                                ? "edits have changed the robot's skeleton or size, so the motion is no "
                                  "longer its hinges'; leave those edits out"
                                : "a trainer's file holds a robot's motion; retarget onto a URDF or an MJCF");
    const Clip zero(restPose(character.skeleton), 1, 1 / trainersRate);
    const Clip& clip = given.empty() ? zero : given;
    const HingeAngles asked = anglesOf(*robot, clip);
    RobotMotion motion{*robot, asked, {}, clip.frameTime()};
    holdToLimits(*robot, clip.frameTime(), motion.angles);
    Eigen::Index frame = 0;
    Eigen::Index hinge = 0;
    if (const float most = (motion.angles - asked).cwiseAbs().maxCoeff(&frame, &hinge);
        most > radians(1) && !given.empty())
        diagnostics.warn({file},
                         fmt::format("hinges were held to their limits, speeds and couplings; the largest change "
                                     "is {:.0f} degrees, of {} in frame {}",
                                     degrees(most), excerpt(robot->hinges[hinge].name), frame));
    const Transform toFile = Transform{fromRobotAxes(), Vec3(0, character.floor, 0)}.inverse();
    for (int f = 0; f < clip.frameCount(); ++f) {
        Transform root = toFile * clip.frame(f)[0];
        const Quat before = f == 0 ? Quat::Identity() : motion.roots.back().rotation;
        root.rotation.coeffs() = root.rotation.coeffs().normalized() * std::copysign(1.0F, root.rotation.dot(before));
        motion.roots.push_back(root);
    }
    return motion;
}

std::vector<JointIndex> bodiesIn(const Robot& robot, BodyOrder order) {
    if (order == BodyOrder::DepthFirst)
        return robot.bodies;
    std::vector<int> depths(robot.skeleton.size());
    std::vector<JointIndex> bodies{0};
    for (JointIndex joint = 1; joint < robot.skeleton.size(); ++joint) {
        const bool moves = robot.hingeOf(joint) != nullptr;
        depths[joint] = depths[robot.skeleton.parent(joint)] + static_cast<int>(moves);
        if (moves)
            bodies.push_back(joint);
    }
    std::ranges::stable_sort(bodies, {}, [&](JointIndex joint) { return depths[joint]; });
    return bodies;
}

std::vector<int> hingesIn(const Robot& robot, BodyOrder order) {
    std::vector<JointIndex> joints = bodiesIn(robot, BodyOrder::BreadthFirst);
    if (order == BodyOrder::DepthFirst)
        std::ranges::sort(joints);
    std::vector<int> hinges;
    for (const JointIndex joint : std::span(joints).subspan(1))
        hinges.push_back(static_cast<int>(robot.hingeOf(joint) - robot.hinges.data()));
    return hinges;
}

/// The frames on either side of one, between which its velocities are taken, as numpy.gradient does.
struct Difference {
    Difference(const RobotMotion& motion, std::size_t frame)
        : before(std::max<std::size_t>(frame, 1) - 1), after(std::min(frame + 1, motion.roots.size() - 1)),
          perSecond(static_cast<float>(
              1 / (static_cast<double>(std::max<std::size_t>(after - before, 1)) * motion.frameTime))) {}

    std::size_t before;
    std::size_t after;
    float perSecond;
};

void addHingeArrays(NpzArchive& archive, const RobotMotion& motion, BodyOrder order) {
    const std::vector<int> hinges = hingesIn(motion.robot, order);
    std::vector<std::string> names;
    names.reserve(hinges.size());
    for (const int hinge : hinges)
        names.push_back(motion.robot.hinges[hinge].name);
    std::vector<float> angles;
    std::vector<float> speeds;
    const auto at = [&](std::size_t frame, int hinge) {
        return motion.angles(static_cast<Eigen::Index>(frame), hinge);
    };
    for (std::size_t frame = 0; frame < motion.roots.size(); ++frame)
        for (const Difference step(motion, frame); const int hinge : hinges) {
            angles.push_back(at(frame, hinge));
            speeds.push_back((at(step.after, hinge) - at(step.before, hinge)) * step.perSecond);
        }
    archive.addText("joint_names", names, {names.size()});
    archive.add("joint_pos", angles, {motion.roots.size(), hinges.size()});
    archive.add("joint_vel", speeds, {motion.roots.size(), hinges.size()});
}

void addBodyArrays(NpzArchive& archive, const RobotMotion& motion, std::span<const WorldPose> poses,
                   const std::vector<JointIndex>& bodies) {
    std::vector<std::string> names;
    names.reserve(bodies.size());
    for (const JointIndex body : bodies)
        names.push_back(motion.robot.skeleton[body].name);
    std::vector<float> positions;
    std::vector<float> rotations;
    std::vector<float> velocities;
    std::vector<float> spins;
    const auto append = [](std::vector<float>& values, const Vec3& v) {
        values.insert(values.end(), v.begin(), v.end());
    };
    for (std::size_t frame = 0; frame < poses.size(); ++frame)
        for (const Difference step(motion, frame); const JointIndex body : bodies) {
            const Transform& before = poses[step.before][body];
            const Transform& after = poses[step.after][body];
            append(positions, poses[frame].position(body));
            rotations.push_back(poses[frame].rotation(body).w());
            append(rotations, poses[frame].rotation(body).vec());
            append(velocities, (after.translation - before.translation) * step.perSecond);
            append(spins, rotationVector(after.rotation * before.rotation.conjugate()) * step.perSecond);
        }
    archive.addText("body_names", names, {names.size()});
    archive.add("body_pos_w", positions, {poses.size(), bodies.size(), 3});
    archive.add("body_quat_w", rotations, {poses.size(), bodies.size(), 4});
    archive.add("body_lin_vel_w", velocities, {poses.size(), bodies.size(), 3});
    archive.add("body_ang_vel_w", spins, {poses.size(), bodies.size(), 3});
}

/// A body is in contact while one of its collision shapes is this near the floor, as a share of the root's height.
constexpr float contactGap = 0.006F;

void addContacts(NpzArchive& archive, const Character& character, const Robot& robot, std::span<const WorldPose> poses,
                 const std::vector<JointIndex>& bodies) {
    std::vector<std::size_t> owners;
    for (const CollisionShape& shape : robot.shapes) {
        JointIndex joint = shape.joint;
        while (std::ranges::count(bodies, joint) == 0)
            joint = robot.skeleton.parent(joint);
        owners.push_back(std::ranges::find(bodies, joint) - bodies.begin());
    }
    const float gap = contactGap * character.reference.world.position(0).y();
    std::vector<std::uint8_t> contacts(poses.size() * bodies.size());
    for (std::size_t frame = 0; frame < poses.size(); ++frame)
        for (std::size_t s = 0; const PlacedConvex& shape : placeShapes(robot, poses[frame]))
            contacts[frame * bodies.size() + owners[s++]] |=
                static_cast<std::uint8_t>(shape.support(-Vec3::UnitZ()).z() - shape.shape->padding < gap);
    archive.addFlags("body_contacts", contacts, {poses.size(), bodies.size()});
}

/// Throws Error for a cell that is no number.
std::vector<float> numbersInRow(const CsvRow& row, const std::filesystem::path& file) {
    std::vector<float> numbers;
    numbers.reserve(row.cells.size());
    for (const std::string& cell : row.cells) {
        const std::optional<double> number = parseSpreadsheetNumber(cell);
        if (!number || std::abs(*number) > limits::magnitude)
            throw Error({file, row.line},
                        fmt::format("a robot's motion is rows of numbers with no header, and column {} has {}",
                                    numbers.size() + 1, excerpt(cell)));
        numbers.push_back(static_cast<float>(*number));
    }
    return numbers;
}

bool hasRoot(std::span<const float> row) {
    return row.size() > rootColumns && std::abs(Eigen::Vector4f(&row[3]).norm() - 1) < 0.02F;
}

} // namespace

void writeTrainerCsv(const std::filesystem::path& file, const Character& character, const Clip& clip, int decimals,
                     Diagnostics& diagnostics) {
    const RobotMotion motion = motionOf(file, character, clip, diagnostics);
    if (std::abs(motion.frameTime * trainersRate - 1) > 0.002 && motion.roots.size() > 1)
        diagnostics.warn({file},
                         fmt::format("it has {:.4g} frames a second, which a CSV cannot say, and trainers assume "
                                     "{:g}",
                                     1 / motion.frameTime, trainersRate),
                         {{"tell the trainer the rate, or resample it", UserSetting::ExportFrameRate,
                           fmt::format("{:g}", trainersRate)}});
    const FixedFormat format(decimals);
    AtomicFile output(file);
    std::string row((rootColumns + motion.robot.hinges.size()) * (FixedFormat::room + 1), ' ');
    for (Eigen::Index frame = 0; const Transform& root : motion.roots) {
        char* end = row.data();
        const auto write = [&](const auto& values) {
            for (const float value : values) {
                end = format.write(end, value);
                *end++ = ',';
            }
        };
        write(root.translation);
        write(root.rotation.coeffs());
        write(motion.angles.row(frame++));
        end[-1] = '\n';
        output.write({row.data(), end});
    }
    output.commit();
}

void writeTrainerNpz(const std::filesystem::path& file, const Character& character, const Clip& clip, BodyOrder order,
                     Diagnostics& diagnostics) {
    const RobotMotion motion = motionOf(file, character, clip, diagnostics);
    std::vector<WorldPose> poses;
    LocalPose local(motion.robot.skeleton.size());
    for (const Transform& root : motion.roots) {
        local[0] = root;
        setAngles(motion.robot, motion.angles.row(std::ssize(poses)), local);
        poses.push_back(toWorld(motion.robot.skeleton, local));
    }
    const std::vector<JointIndex> bodies = bodiesIn(motion.robot, order);
    NpzArchive archive(file);
    archive.add("fps", std::array{static_cast<float>(std::round(100 / motion.frameTime) / 100)}, {1});
    addHingeArrays(archive, motion, order);
    addBodyArrays(archive, motion, poses, bodies);
    addContacts(archive, character, motion.robot, poses, bodies);
    archive.commit();
}

bool isTrainerCsvFile(const std::filesystem::path& file) {
    constexpr std::uint64_t longestRow = 16384;
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
        return false;
    try {
        const InputFile input(file, limits::motionFileBytes);
        std::string start(std::min(input.size(), longestRow), ' ');
        input.read(0, start);
        const std::vector<CsvRow> rows = parseCsv(decodeText(start.substr(0, start.rfind('\n')), file), file);
        return !rows.empty() && hasRoot(numbersInRow(rows.front(), file));
    } catch (const Error&) {
        return false;
    }
}

Clip parseTrainerCsv(std::string_view text, const std::filesystem::path& file, const Asset& robot) {
    assert(robot.robot);
    const std::size_t hinges = robot.robot->hinges.size();
    std::vector<float> values;
    for (const CsvRow& cells : parseCsv(text, file)) {
        const std::vector<float> row = numbersInRow(cells, file);
        const Location where{file, cells.line};
        if (row.size() != rootColumns + hinges)
            throw Error(where,
                        fmt::format("the row has {} numbers, and {} needs {}: 7 for its root and one for each of "
                                    "its {} hinges",
                                    row.size(), toUtf8(robot.file.filename()), rootColumns + hinges, hinges));
        if (!hasRoot(row))
            throw Error(where, "the fourth to seventh numbers are no quaternion of length 1");
        values.insert(values.end(), row.begin(), row.end());
    }
    const std::size_t frames = values.size() / (rootColumns + hinges);
    if (frames > limits::frames || static_cast<std::int64_t>(frames) * robot.skeleton.size() > limits::transforms)
        throw Error({file}, "it has too many frames to hold; split it");
    Clip clip = Clip::uninitialised(robot.skeleton.size(), static_cast<int>(frames), 1 / trainersRate);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const float* row = &values[frame * (rootColumns + hinges)];
        clip.frame(frame)[0] = Transform{fromRobotAxes()} * Transform{Quat(row + 3).normalized(), Vec3(row)};
        setAngles(*robot.robot,
                  Eigen::Map<const Eigen::RowVectorXf>(row + rootColumns, static_cast<Eigen::Index>(hinges)),
                  clip.frame(frame));
    }
    return clip;
}

} // namespace understudy
