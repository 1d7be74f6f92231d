// What a profile file says of a runtime. docs/profiles.md defines the format.
#pragma once

#include "ir/model.h"
#include "targets/evidence.h"
#include "targets/profile/optimizations.h"

#include <QStringList>

#include <bitset>
#include <limits>
#include <set>

namespace opscope::quantize {
struct Scheme;
}

namespace opscope {

/// Ranges of version numbers, both ends included. Without any, it holds all.
struct Versions {
    static constexpr int64_t endless = std::numeric_limits<int64_t>::max();

    std::vector<std::pair<int64_t, int64_t>> ranges;

    bool contains(int64_t version) const;
    int64_t oldest() const { return ranges.empty() ? 0 : ranges.front().first; }
    int64_t newest() const { return ranges.empty() ? endless : ranges.back().second; }
};

/// By ElementType. The bit of Undefined stands for sequences, maps and optionals.
using TypeSet = std::bitset<64>;

struct TypeLimit {
    rules::Operand operand;
    TypeSet allowed;
};

/// One way in which a runtime has an operator.
struct Kernel {
    Versions versions; ///< Matched against the since-version of the node's schema.
    Versions opsets;   ///< Matched against the model's opset.
    std::vector<TypeLimit> types;
    std::vector<std::vector<TypeLimit>> combinations; ///< If there are any, the types must also fit one of them.
};

struct OperatorSupport {
    std::vector<Kernel> kernels;
    std::vector<rules::Constraint> limits;
    QStringList notes;
};

struct Profile {
    using Operators = std::map<std::string, OperatorSupport, std::less<>>;

    QString name;
    QString source;
    QString version;
    QString date;
    QString credit;
    QString path; ///< Of its file; empty for one that comes with Opscope.
    Evidence evidence = Evidence::Documents;
    std::optional<double> agreement; ///< The share of nodes on which it was measured to agree with the runtime.

    /// If it is not empty, the domain of the operators that the rows speak of, whose nodes each state a version.
    std::string dialect;
    int64_t oldestIr = 0;
    int64_t newestIr = 0;
    Opsets newestOpsets; ///< A model with a newer one is refused.
    bool needsStaticShapes = false;
    Optimizations optimizations;
    bool expandsAll = false;
    std::set<std::string, std::less<>> expanded; ///< The operators that it replaces by their function bodies.
    std::map<ElementType, ElementType> casts;    ///< What it computes a type in when a kernel lacks that type.
    std::vector<rules::Constraint> limits;       ///< For every node.
    std::map<std::string, Operators, std::less<>> domains;
    std::vector<std::shared_ptr<const quantize::Scheme>> schemes;

    /// Null if the profile does not list the operator.
    const OperatorSupport* find(std::string_view domain, std::string_view op) const;
    /// The first kernel that serves a node at this opset, whatever its types, or null.
    const Kernel* kernelAt(std::string_view domain, std::string_view op, int64_t opset) const;
    /// The newest opset of the domain that the runtime reads; Versions::endless if it refuses none.
    int64_t readsUpTo(std::string_view domain) const;
    /// A runtime has no bodies for a domain that it does not register.
    bool expands(std::string_view domain, std::string_view op) const {
        return domains.contains(domain) && (expandsAll || expanded.contains(op));
    }
    /// The newest opset of ONNX's own domain that the runtime reads or its table names; 0 if there is no such bound.
    int64_t newestOpset() const;
};

/// The ids of the profiles that come with Opscope, those of releases too, sorted.
QStringList builtInProfileIds();
/// Read on first use. A bare profile also answers to its own release. Null if there is none of that id.
std::shared_ptr<const Profile> builtInProfile(const QString& id);
/// Reads one of those in the built-in folder that has the name of a dialect's domain.
Profile dialectProfile(const QString& domain, const QString& name);
/// Also checks each name against ONNX's schemas. Throws Error with the file and the place of the mistake.
std::shared_ptr<const Profile> readProfile(const QString& path);

/// ONNX's own domain is "ai.onnx" for people.
QString domainText(std::string_view domain);

} // namespace opscope
