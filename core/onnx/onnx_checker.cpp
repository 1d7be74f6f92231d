#include "onnx/onnx_checker.h"

#include "base/error.h"
#include "onnx/contrib_facts.h"
#include "onnx/proto_bridge.h"

#include <QJsonArray>

#include <onnx/checker.h>

#include <algorithm>

namespace opscope {
namespace {

using google::protobuf::RepeatedPtrField;

bool isOnnxDomain(std::string_view domain) {
    return domain.empty() || domain == "ai.onnx";
}

int importedOnnxOpset(const RepeatedPtrField<onnx::OperatorSetIdProto>& imports) {
    const auto found = std::ranges::find_if(imports, isOnnxDomain, &onnx::OperatorSetIdProto::domain);
    return found == imports.end() ? 0 : static_cast<int>(std::clamp<int64_t>(found->version(), 0, INT32_MAX));
}

bool isContribInOnnxDomain(const onnx::NodeProto& node, int opset) {
    if (!isOnnxDomain(node.domain()) || onnx::OpSchemaRegistry::Schema(node.op_type(), opset))
        return false;
    static const std::map<std::string, std::map<int, bool>> isDeprecated = [] {
        std::map<std::string, std::map<int, bool>> versions;
        for (const QJsonValue facts : readContribFacts("").value("operators").toArray())
            versions[facts["name"].toString().toStdString()][facts["since"].toInt()] = facts["deprecated"].toBool();
        return versions;
    }();
    const auto versions = isDeprecated.find(node.op_type());
    if (versions == isDeprecated.end())
        return false;
    const auto later = versions->second.upper_bound(opset);
    return later != versions->second.begin() && !std::prev(later)->second;
}

/// Whether the checker can go through the indices, which it does without a look at how many there are.
bool hasWholeIndices(const onnx::SparseTensorProto& sparse) {
    try {
        return !sparse.has_indices() || tensorFromProto(sparse.indices()).type() == ElementType::Int64;
    } catch (const Error&) {
        return false;
    }
}

struct CheckerSurvey {
    QString obstacle;                                 ///< Why the model must be kept from the checker, or nothing.
    std::vector<const onnx::NodeProto*> contribNodes; ///< Those in ONNX's domain.
};

CheckerSurvey surveyForChecker(const onnx::ModelProto& model) {
    CheckerSurvey survey;
    std::vector<std::pair<const RepeatedPtrField<onnx::NodeProto>*, int>> pending;
    bool indicesAreWhole = true;
    const auto enter = [&](const onnx::GraphProto& graph, int opset) {
        pending.emplace_back(&graph.node(), opset);
        indicesAreWhole &= std::ranges::all_of(graph.sparse_initializer(), hasWholeIndices);
    };
    enter(model.graph(), importedOnnxOpset(model.opset_import()));
    // Inside a function the checker is right: ONNX Runtime cannot load these operators there, so none is in force.
    for (const onnx::FunctionProto& function : model.functions())
        pending.emplace_back(&function.node(), 0);
    while (!pending.empty()) {
        const auto [nodes, opset] = pending.back();
        pending.pop_back();
        for (const onnx::NodeProto& node : *nodes) {
            if (isContribInOnnxDomain(node, opset))
                survey.contribNodes.push_back(&node);
            else if (onnx::checker::check_is_experimental_op(node)) // It would print among a command's results.
                return {fill(Text::tr("`%1` is an experimental operator that ONNX has withdrawn."), node.op_type())};
            for (const onnx::AttributeProto& attribute : node.attribute()) {
                if (attribute.has_g())
                    enter(attribute.g(), opset);
                for (const onnx::GraphProto& graph : attribute.graphs())
                    enter(graph, opset);
                indicesAreWhole &= hasWholeIndices(attribute.sparse_tensor()) &&
                                   std::ranges::all_of(attribute.sparse_tensors(), hasWholeIndices);
            }
        }
    }
    if (!indicesAreWhole)
        survey.obstacle = Text::tr("The indices of a sparse tensor are damaged.");
    return survey;
}

/// Of a node in a domain that it does not know, the checker checks all but the signature.
onnx::ModelProto withContribNodesSetApart(onnx::ModelProto model) {
    constexpr const char* domain = "opscope.contrib";
    for (const onnx::NodeProto* node : surveyForChecker(model).contribNodes)
        const_cast<onnx::NodeProto*>(node)->set_domain(domain); // It lies in this copy.
    onnx::OperatorSetIdProto& opset = *model.add_opset_import();
    opset.set_domain(domain);
    opset.set_version(1);
    return model;
}

} // namespace

QString checkerWarning(const onnx::ModelProto& model) {
    const CheckerSurvey survey = surveyForChecker(model);
    if (!survey.obstacle.isEmpty())
        return fill(Text::tr("ONNX's checker was not run. %1"), survey.obstacle);
    try {
        if (survey.contribNodes.empty())
            onnx::checker::check_model(model);
        else
            onnx::checker::check_model(withContribNodesSetApart(model));
        return {};
    } catch (const std::exception& error) {
        constexpr qsizetype maxCharacters = 600; // It may quote a whole node, with its attributes.
        return fill(Text::tr("ONNX's checker rejects this model: %1"),
                    toText(error.what()).simplified().left(maxCharacters));
    }
}

} // namespace opscope
