#pragma once

#include "core/rig/role.h"

#include <string>
#include <vector>

namespace understudy {

struct RoleBinding {
    JointIndex joint = noJoint;
    float confidence = 0; ///< 0 to 1; 1 when a file or the user said so.
};

/// Which joint of one skeleton plays each role.
struct RoleMap {
    EnumArray<Role, RoleBinding> bindings;

    JointIndex operator[](Role role) const { return bindings[role].joint; }
    bool has(Role role) const { return bindings[role].joint != noJoint; }
    void set(Role role, JointIndex joint, float confidence = 1) { bindings[role] = {joint, confidence}; }
};

/// A run of joints that a creature is mapped by: a spine from the hips, a neck to the head, a leg to its paw.
struct Chain {
    std::string name;
    std::vector<JointIndex> joints; ///< Never empty.
    bool stated = false;            ///< By the user.
};

/// A chain by the joints at its ends. Both are empty to say that there is no such chain.
struct ChainRow {
    std::string name;
    std::string first;
    std::string last;

    bool operator==(const ChainRow&) const = default;
};

struct MappingRow {
    Role role = Role::Hips;
    std::string joint;              ///< Empty to say that no joint has this role.
    std::optional<Mat4> conversion; ///< From the joint's axes to the role's.
    std::size_t line = 0;           ///< In the file that it came from.

    bool operator==(const MappingRow&) const = default;
};

/// A row whose internal name is no role. It is kept, so that saving the table loses nothing.
struct UnknownMappingRow {
    std::string joint;
    std::string internalName;
    std::optional<Mat4> conversion;

    bool operator==(const UnknownMappingRow&) const = default;
};

/// A map by joint names, as files and projects hold it. Roles and chains that it leaves out are found automatically.
struct MappingTable {
    std::optional<double> metresPerUnit;
    std::vector<MappingRow> rows;
    std::vector<UnknownMappingRow> unknownRows;
    std::vector<ChainRow> chains;

    bool operator==(const MappingTable&) const = default;
};

} // namespace understudy
