#include "targets/profile/profile.h"

#include "base/text.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope {

bool Versions::contains(int64_t version) const {
    return ranges.empty() || std::ranges::any_of(ranges, [version](const auto& range) {
               return range.first <= version && version <= range.second;
           });
}

const OperatorSupport* Profile::find(std::string_view domain, std::string_view op) const {
    const auto operators = domains.find(domain);
    if (operators == domains.end())
        return nullptr;
    const auto found = operators->second.find(op);
    return found == operators->second.end() ? nullptr : &found->second;
}

const Kernel* Profile::kernelAt(std::string_view domain, std::string_view op, int64_t opset) const {
    const OperatorSupport* support = find(domain, op);
    if (!support)
        return nullptr;
    // The later revisions of an operator that ONNX does not define are not known, so its oldest version decides.
    const OperatorSchema* schema = findOnnxSchema(domain, op, opset);
    const auto found = std::ranges::find_if(support->kernels, [&](const Kernel& kernel) {
        if (!dialect.empty())
            return kernel.versions.contains(opset);
        return kernel.opsets.contains(opset) &&
               (schema ? kernel.versions.contains(schema->sinceVersion) : kernel.versions.oldest() <= opset);
    });
    return found == support->kernels.end() ? nullptr : &*found;
}

int64_t Profile::readsUpTo(std::string_view domain) const {
    const auto found = newestOpsets.find(domain);
    return found == newestOpsets.end() ? Versions::endless : found->second;
}

int64_t Profile::newestOpset() const {
    if (newestOpsets.contains(""))
        return newestOpsets.at("");
    int64_t newest = 0;
    if (domains.contains("")) {
        for (const auto& [op, support] : domains.at("")) {
            for (const Kernel& kernel : support.kernels)
                newest = std::max(newest, std::min(kernel.versions.newest(), kernel.opsets.newest()));
        }
    }
    return newest == Versions::endless ? 0 : newest;
}

QString domainText(std::string_view domain) {
    return domain.empty() ? "ai.onnx" : toText(domain);
}

} // namespace opscope
