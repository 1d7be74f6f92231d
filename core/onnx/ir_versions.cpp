#include "onnx/ir_versions.h"

#include <onnx/defs/schema.h>

namespace opscope {

const Opsets& newestOpsets() {
    static const Opsets newest = [] {
        Opsets opsets;
        for (const auto& [domain, range] : onnx::OpSchemaRegistry::DomainToVersionRange::Instance().Map())
            opsets[domain] = range.second;
        return opsets;
    }();
    return newest;
}

} // namespace opscope
