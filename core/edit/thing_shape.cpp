#include "core/edit/thing_shape.h"

#include "core/anim/frame_runs.h"
#include "core/anim/mesh_tools.h"
#include "core/base/text.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr int sliceCount = 96;
/// A thing with a handle is at least this many times as long as it is wide, or else as it is thick.
constexpr float leastSlenderness = 1.6F;

/// A mesh cut across its length. Its X is the thinnest way, Y the longest, and Z the third.
struct Profile {
    Quat axes = Quat::Identity(); ///< From these to the mesh's.
    Eigen::AlignedBox3f box;
    std::vector<Eigen::AlignedBox3f> slices;

    float length() const { return box.sizes().y(); }
    float height(float slice) const { return box.min().y() + length() * slice / sliceCount; }
    int sliceAt(float y) const {
        return std::clamp(int((y - box.min().y()) / length() * sliceCount), 0, sliceCount - 1);
    }
    Vec3 sizes(int slice) const { return slices[slice].isEmpty() ? Vec3(0, 0, 0) : Vec3(slices[slice].sizes()); }
    float width(int slice) const { return std::max(sizes(slice).x(), sizes(slice).z()); }
    float thickness(int slice) const { return std::min(sizes(slice).x(), sizes(slice).z()); }
    /// The width of the upper end for +1, and of the lower for -1.
    float endWidth(float end) const { return end > 0 ? width(sliceCount - 1) : width(0); }
    /// The middle of the slice at a height.
    Vec3 middleAt(float y) const {
        const Eigen::AlignedBox3f& slice = slices[sliceAt(y)].isEmpty() ? box : slices[sliceAt(y)];
        return {slice.center().x(), y, slice.center().z()};
    }
};

/// A grip, in a profile's space.
struct GripFit {
    Vec3 point;
    Vec3 along;
    Vec3 ahead;
    float radius = 0;
    float secondFist = 0;
    std::optional<Vec3> foregrip;
    bool onHandle = false;
};

enum class Gun : std::uint8_t { None, Pistol, Long };

/// The ways in which the surface spreads most, and then most across that; the file's own axes where they are near.
Quat principalAxes(const SkinnedMesh& mesh) {
    Mat3 moments = Mat3::Zero();
    Vec3 sum = Vec3::Zero();
    float area = 0;
    for (const MeshPart& part : mesh.parts)
        for (const Triangle& triangle : part.triangles) {
            const std::array corners{part.positions[triangle[0]], part.positions[triangle[1]],
                                     part.positions[triangle[2]]};
            const float weight = (corners[1] - corners[0]).cross(corners[2] - corners[0]).norm();
            for (std::size_t i = 0; i < 3; ++i) { // The middles of the edges give a triangle's moments exactly.
                const Vec3 point = (corners[i] + corners[(i + 1) % 3]) / 2;
                moments += weight * point * point.transpose();
                sum += weight * point;
                area += weight;
            }
        }
    if (!(area > 0))
        return Quat::Identity();
    const Mat3 spread = moments / area - sum * sum.transpose() / (area * area);
    const auto widest = [&](const Vec3& except) {
        int start = 0;
        (spread.diagonal().array() * (1 - except.array().square())).maxCoeff(&start);
        Vec3 way = Vec3::Unit(start);
        for (int step = 0; step < 40; ++step)
            way = directionOr(across(spread * way / spread.trace(), except), way);
        return snappedToAxis(way, Quat::Identity(), radians(25));
    };
    const Vec3 longest = widest(Vec3::Zero());
    return rotationAligning(Vec3::UnitY(), Vec3::UnitZ(), longest, widest(longest));
}

Profile profileOf(const SkinnedMesh& mesh) {
    Profile profile{principalAxes(mesh), {}, std::vector<Eigen::AlignedBox3f>(sliceCount)};
    const Mat3 toProfile = profile.axes.conjugate().toRotationMatrix();
    for (const MeshPart& part : mesh.parts)
        for (const Vec3& position : part.positions)
            profile.box.extend(toProfile * position);
    for (const MeshPart& part : mesh.parts)
        for (const Triangle& triangle : part.triangles)
            for (std::size_t i = 0; i < 3 && profile.length() > 0; ++i) {
                const Vec3 from = toProfile * part.positions[triangle[i]];
                const Vec3 to = toProfile * part.positions[triangle[(i + 1) % 3]];
                for (int slice = profile.sliceAt(from.y()); slice <= profile.sliceAt(to.y()); ++slice)
                    if (const float y = profile.height(float(slice) + 0.5F); from.y() <= y && y < to.y()) {
                        profile.slices[slice].extend(from + (to - from) * ((y - from.y()) / (to.y() - from.y())));
                    }
            }
    return profile;
}

/// Of length 1 along Z, toward the side on which more of it stands out from `point`, as an axe's blade does.
Vec3 edgeWay(const Profile& profile, const Vec3& point) {
    return Vec3::UnitZ() * (profile.box.center().z() < point.z() - 0.02F * profile.box.sizes().z() ? -1.0F : 1.0F);
}

/// +1 when a run of slices is nearer to the lower end, so that the thing points up from it.
float pointingFrom(const Profile& profile, FrameRange run) {
    const int below = run.begin;
    const int above = sliceCount - run.end;
    if (below != above)
        return below < above ? 1 : -1;
    return profile.width(sliceCount / 8) <= 1.1F * profile.width(sliceCount - 1 - sliceCount / 8) ? 1 : -1;
}

/// How much a run is like a handle: long enough for a fist, near a blunt end, and where the file has its origin.
float handleScore(const Profile& profile, FrameRange run) {
    const float way = pointingFrom(profile, run);
    const bool pointed = profile.endWidth(-way) < 0.4F * profile.width((run.begin + run.end) / 2);
    const float gap = float(std::min(run.begin, sliceCount - run.end)) / sliceCount;
    const bool atOrigin = profile.height(float(run.begin)) <= 0 && 0 <= profile.height(float(run.end)) &&
                          std::abs(profile.box.center().y()) > 0.02F * profile.length();
    return std::min(float(run.size()) / (0.1F * sliceCount), 1.0F) - 3 * gap - (pointed ? 0.7F : 0) +
           (atOrigin ? 0.5F : 0) + 0.1F * way;
}

std::optional<GripFit> holdByHandle(const Profile& profile, float fist) {
    float widest = 0;
    float thinnest = profile.length();
    for (int slice = 2; slice < sliceCount - 2; ++slice) {
        widest = std::max(widest, profile.width(slice));
        thinnest = std::min(thinnest, profile.width(slice));
    }
    const float mostWidth = std::max({0.55F * widest, std::min(1.3F * thinnest, fist), 0.45F * fist});
    std::vector<FrameRange> runs = runsWhere(sliceCount, [&](int slice) {
        return profile.width(slice) <= std::min({mostWidth, 2.2F * profile.thickness(slice), 2 * fist});
    });
    std::erase_if(runs, [](FrameRange run) { return run.size() < sliceCount / 24; });
    if (runs.empty())
        return std::nullopt;
    const FrameRange run = std::ranges::max(runs, {}, [&](FrameRange one) { return handleScore(profile, one); });
    const float way = pointingFrom(profile, run);
    const float butt = profile.height(float(way > 0 ? run.begin : run.end));
    const float length = profile.length() * float(run.size()) / sliceCount;
    // A hilt is held up by the guard, a haft near its butt, and a pole near its middle.
    const bool hilt = length < 3.5F * fist;
    const float up = hilt                 ? std::max(length - 0.6F * fist, length / 2)
                     : length < 12 * fist ? 1.6F * fist
                                          : 0.4F * length;
    const Vec3 point = profile.middleAt(butt + way * up);
    return GripFit{point,
                   Vec3::UnitY() * way,
                   edgeWay(profile, point),
                   profile.width(profile.sliceAt(point.y())) / 2,
                   length < 12 * fist ? -1.0F : 3.0F,
                   {},
                   true};
}

/// A flat blade with a flat tang is held by its blunter end, unless its file puts the origin well within it. What is
/// held about its middle, as a bow is, has the rest of it behind the hand.
GripFit holdByEnd(const Profile& profile) {
    const float share = -profile.box.min().y() / profile.length();
    const bool atOrigin = share > 0.04F && share < 0.96F && profile.box.exteriorDistance(Vec3::Zero()) == 0;
    const bool upward = atOrigin ? share <= 0.6F : profile.endWidth(-1) >= 0.8F * profile.endWidth(1);
    const Vec3 point =
        atOrigin ? Vec3(0, 0, 0) : profile.middleAt(profile.height((upward ? 0.12F : 0.88F) * sliceCount));
    const bool midway = atOrigin && std::abs(share - 0.5F) < 0.08F;
    return {point,
            Vec3::UnitY() * (upward ? 1.0F : -1.0F),
            edgeWay(profile, point) * (midway ? -1.0F : 1.0F),
            profile.thickness(profile.sliceAt(point.y())) / 2,
            -1,
            {},
            !midway};
}

/// Flat against the palm, and upright as in its file. The other hand is on its far side.
GripFit holdByMiddle(const Profile& profile) {
    const Vec3 up = profile.axes.conjugate() * Vec3::UnitY();
    const Vec3 along = directionOr(across(up, Vec3::UnitX()), Vec3::UnitY());
    return {profile.box.center(), along, Vec3::UnitX().cross(along), profile.box.sizes().x() / 2};
}

Gun gunNamed(const std::filesystem::path& file) {
    std::string name = " " + lowerCase(toUtf8(file.stem())) + " ";
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
    const auto has = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
    };
    if (has({"pistol", "revolver", "handgun", "glock"}))
        return Gun::Pistol;
    return has({"rifle", "gun ", "shotgun", "blaster", "musket", "sniper", "carbine", "launcher", " smg", " uzi ",
                " m4 ", " m4a", " m16", " mp5", " ak47", " ak 47"})
               ? Gun::Long
               : Gun::None;
}

/// The muzzle is at the slimmer end. The grip is what hangs lowest in the rear of a pistol, or just ahead of a stock.
GripFit holdAsGun(const Profile& profile, bool pistol, float fist) {
    const auto depthOf = [&](int first) {
        float most = 0;
        for (int slice = first; slice < first + sliceCount / 4; ++slice)
            most = std::max(most, profile.sizes(slice).z());
        return most;
    };
    const float way = depthOf(0) >= depthOf(sliceCount - sliceCount / 4) ? 1 : -1;
    const auto heightAt = [&](float share) { return profile.height((0.5F + way * (share - 0.5F)) * sliceCount); };
    const Vec3 bore = profile.middleAt(heightAt(0.97F));
    const float filesUp = (profile.axes * Vec3::UnitZ()).y();
    const float up = (std::abs(filesUp) > 0.7F ? filesUp : bore.z() - profile.box.center().z()) > 0 ? 1 : -1;
    const auto dropAt = [&](float share) {
        const float y = heightAt(share);
        return up * (bore.z() - profile.middleAt(y).z()) + profile.sizes(profile.sliceAt(y)).z() / 2;
    };
    float grip = pistol ? 0.08F : 0.22F;
    for (int percent = int(100 * grip); percent <= 38; ++percent)
        grip = dropAt(float(percent) / 100) > 1.02F * dropAt(grip) ? float(percent) / 100 : grip;
    const float drop = dropAt(grip);
    const Vec3 point(profile.box.center().x(), heightAt(grip) + way * 0.2F * fist,
                     bore.z() - up * std::max(drop - 0.6F * fist, drop / 2));
    GripFit hold{point, Vec3::UnitZ() * up, Vec3::UnitY() * way, 0, -0.4F};
    if (const float fore = std::min(grip + 3.2F * fist / profile.length(), 0.75F); !pistol)
        hold.foregrip = Vec3(0, up * (bore.z() - point.z()) - std::min(dropAt(fore), 0.5F * fist),
                             way * (heightAt(fore) - point.y()));
    return hold;
}

GripFit holdOf(const Profile& profile, Gun gun, float fist) {
    if (gun != Gun::None)
        return holdAsGun(profile, gun == Gun::Pistol, fist);
    const Vec3 sizes = profile.box.sizes();
    if (sizes.y() > leastSlenderness * sizes.x())
        if (const std::optional<GripFit> hold = holdByHandle(profile, fist))
            return *hold;
    return sizes.y() > 2 * leastSlenderness * sizes.z() ? holdByEnd(profile) : holdByMiddle(profile);
}

/// Metres for each of the file's units: 1 where a body could hold it so, or else the likeliest unit.
std::optional<float> likelyUnit(float length, float least, float most) {
    for (const float unit : {1.0F, 0.01F, 0.001F, 100.0F})
        if (length * unit > (unit == 1 ? least / 7 : least) && length * unit < most)
            return unit;
    return std::nullopt;
}

/// Many files are at no true size. Then a gun gets a gun's length, and a handle the thickness that suits the fist.
float likelyScale(const Profile& profile, float length, Gun gun, const HolderSize& holder) {
    if (gun != Gun::None) {
        const float usual = gun == Gun::Pistol ? 2.8F * holder.fist : 0.55F * holder.height;
        const std::optional<float> unit = likelyUnit(length, usual / 2, 1.7F * usual);
        return unit && *unit * length > usual / 2 ? *unit : usual / length;
    }
    const std::optional<float> unit = likelyUnit(length, 0.07F * holder.height, 1.4F * holder.height);
    const float scale = unit.value_or(holder.height / (2 * length));
    const GripFit hold = holdOf(profile, gun, holder.fist / scale);
    const float fill = 2 * hold.radius * scale / holder.fist;
    const bool tooThick = fill > 0.65F && length * scale > 0.4F * holder.height;
    const bool tooThin = fill < 0.15F && (scale != 1 || holder.height > 1.5F * HolderSize().height);
    if (!hold.onHandle || fill <= 0 || (unit && !tooThick && !tooThin))
        return scale;
    constexpr float usualFill = 0.36F;
    return std::clamp(scale * usualFill / fill, 0.12F * holder.height / length, 1.2F * holder.height / length);
}

} // namespace

ThingShape shapeThing(SkinnedMesh mesh, const std::filesystem::path& file, float length, const HolderSize& holder,
                      Diagnostics& diagnostics) {
    const Profile profile = profileOf(mesh);
    const float own = profile.box.isEmpty() ? 0 : profile.box.sizes().maxCoeff();
    if (!(profile.length() > 0) || !std::isfinite(own))
        throw Error({file}, "its triangles have no size; export the mesh again");
    const Gun gun = gunNamed(file);
    const float scale = length > 0 ? length / own : likelyScale(profile, own, gun, holder);
    if (length == 0 && scale != 1)
        diagnostics.note({file}, fmt::format("it is {:.3g} units long, and is attached at {:.3g} m to suit the "
                                             "character; the attachment's size sets another length",
                                             own, own * scale));
    const GripFit hold = holdOf(profile, gun, holder.fist / scale);
    const Vec3 grip = profile.axes * hold.point;
    for (MeshPart& part : mesh.parts) {
        for (Vec3& position : part.positions)
            position = (position - grip) * scale;
        if (part.normals.size() != part.positions.size())
            part.normals = smoothNormals(part);
        part.weights.assign(part.positions.size(), rigidWeights(0));
        part.morphs.clear();
        part.rigidProp = true;
    }
    ThingShape shape{std::make_shared<SkinnedMesh>(std::move(mesh)),
                     profile.axes * rotationAligning(Vec3::UnitY(), Vec3::UnitZ(), hold.along, hold.ahead),
                     -grip * scale, hold.radius * scale, hold.secondFist};
    if (hold.foregrip)
        shape.foregrip = *hold.foregrip * scale;
    float girth = 0;
    for (int slice = 0; slice < sliceCount; ++slice)
        girth += profile.width(slice) / (2 * sliceCount);
    const float inset = std::min(girth, profile.length() / 2);
    shape.ends = {(profile.axes * profile.middleAt(profile.box.min().y() + inset) - grip) * scale,
                  (profile.axes * profile.middleAt(profile.box.max().y() - inset) - grip) * scale};
    shape.girth = girth * scale;
    return shape;
}

} // namespace understudy
