#include "support/target.h"

#include "graph/error.h"
#include "support/daq_target.h"

namespace opscope {

const std::vector<Target>& knownTargets() {
    static const std::vector<Target> targets = daqTargets();
    return targets;
}

Target findTarget(const QString& id) {
    QStringList ids;
    for (const Target& target : knownTargets()) {
        if (target.id == id)
            return target;
        ids.push_back(target.id);
    }
    throw Error(Text::tr("There is no target `%1`. The targets are: %2."), id, ids.join(", "));
}

} // namespace opscope
