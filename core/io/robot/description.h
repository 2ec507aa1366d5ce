#pragma once

#include "core/io/robot/robot_reader.h"
#include "core/io/robot/xml_file.h"
#include "core/robot/robot.h"

// What a URDF and an MJCF both come down to, in the file's own axes.
namespace understudy::robot_file {

// Input beyond these is refused. docs/reference/limits.md lists them for users.
inline constexpr std::size_t mostLinks = 1000;
inline constexpr std::size_t mostHinges = 250;
inline constexpr std::size_t mostGeometries = 4000;
inline constexpr std::size_t mostShapes = 1000;
inline constexpr std::size_t mostVertices = 20'000'000;
inline constexpr float largestLength = 1000; ///< Metres.

struct Geometry {
    enum class Kind : std::uint8_t { Box, Sphere, Ellipsoid, Cylinder, Capsule, Mesh };

    Origin origin;
    Kind kind = Kind::Sphere;
    /// Half of each side, or each radius. A cylinder or a capsule has its radius twice and half its length along Z.
    /// A mesh has its scale.
    Vec3 size = Vec3::Ones();
    std::filesystem::path file; ///< Of a mesh,
    std::vector<Vec3> vertices; ///< unless it is written out.
    Transform meshFrame;        ///< From the mesh's own space to where it is scaled.
    JointIndex joint = noJoint;
    Transform local;
    std::optional<std::array<float, 4>> colour;
    bool visual = false;
    bool collides = false;
};

/// `follower` is a polynomial of `leader`. Both are hinges' names.
struct NamedCoupling {
    Origin origin;
    std::string follower;
    std::string leader; ///< Empty for a hinge that is held at the constant.
    std::array<float, 5> coefficients{};
};

struct Description {
    std::vector<Joint> joints; ///< Depth-first.
    std::vector<Hinge> hinges;
    std::vector<JointIndex> bodies;
    std::vector<Geometry> geometries;
    std::vector<NamedCoupling> couplings;
    std::vector<std::array<JointIndex, 2>> excluded;

    /// These three throw Error beyond the limits.
    JointIndex addJoint(std::string name, JointIndex parent, const Transform& rest, const Origin& origin);
    /// A range of more than a turn is cut to one.
    void addHinge(Hinge hinge, const Origin& origin);
    void addGeometry(Geometry geometry);
};

Description describeUrdf(const XmlFile& file, Diagnostics& diagnostics);
Description describeMjcf(const XmlFile& file, Diagnostics& diagnostics);

/// Gives the robot, which has its skeleton, its collision shapes; and returns what it looks like.
std::shared_ptr<const SkinnedMesh> addGeometries(Robot& robot, std::span<const Geometry> geometries,
                                                 const MeshReader& readMesh, const Location& where,
                                                 Diagnostics& diagnostics);

} // namespace understudy::robot_file
