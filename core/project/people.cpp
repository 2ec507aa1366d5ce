#include "core/project/people.h"

#include "core/import/people.h"

#include <fmt/format.h>

namespace understudy {

int choosePerson(Asset& asset, int person, Purpose purpose, Diagnostics& diagnostics) {
    const std::vector<JointIndex> people = peopleIn(asset);
    const int count = std::max(static_cast<int>(people.size()), 1);
    if (person == 0 && purpose == Purpose::Keep)
        return count;
    if (person > count)
        throw Error({asset.file}, fmt::format("there is no person {} in it: it holds {}", person, count));
    if (count > 1 && person == 0)
        diagnostics.warn({asset.file}, fmt::format("it holds {} people, and only the first is used (#1 after its name "
                                                   "says so); --with adds the others",
                                                   count));
    if (count > 1)
        asset = personAt(asset, people[std::max(person, 1) - 1]);
    return count;
}

} // namespace understudy
