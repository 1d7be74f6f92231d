#include "ui/inspector/description.h"

#include "base/data_file.h"
#include "base/printable.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "ops/costs.h"
#include "ops/schema/catalogue.h"
#include "render/theme.h"
#include "targets/ask/contrast.h"
#include "ui/common/markup.h"
#include "ui/graph/graph_view.h"
#include "ui/inspector/documentation.h"
#include "ui/inspector/sheet.h"

#include <QFileInfo>

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope {
namespace {

constexpr int64_t maxListItems = 64;
constexpr int64_t maxInlineElements = 8;

QString dispositionText(Disposition disposition) {
    switch (disposition) {
    case Disposition::Fused:
        return Text::tr("It is merged into a neighbour.");
    case Disposition::Folded:
        return Text::tr("It is computed beforehand, or changes nothing.");
    case Disposition::Unused:
        return Text::tr("The outputs do not need it.");
    case Disposition::Runs:
        break;
    }
    return {};
}

QString gridText(const Quantization& grid) {
    if (grid.blockSize > 0)
        return fill(Text::tr("a scale for each block of %1"), grid.blockSize);
    if (grid.scales.size() == 1)
        return fill(Text::tr("scale %1, zero point %2"), grid.scales[0], grid.zeroPoints[0]);
    return grid.scales.empty() ? QString() : fill(Text::tr("%1 scales along axis %2"), grid.scales.size(), grid.axis);
}

/// A long expression is left to the value's own page.
QString briefTypeText(ValueType type) {
    constexpr size_t longestSize = 60;
    for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (dim.symbol.empty() && dim.text().size() > longestSize)
            dim = {.symbol = "…"};
    }
    return type.isDeclared ? fill("%1 (%2)", type.text(), Text::tr("declared")) : toText(type.text());
}

class Describer {
public:
    Describer(const Document& document, const Assessment* assessment, const QPalette& palette)
        : m_document(document), m_model(*document.source), m_assessment(assessment), m_theme(themeFor(palette)),
          m_sheet(palette) {}

    Description describe(const GraphSelection& selection) {
        if (selection.value.isValid())
            addValue(selection.value);
        else if (selection.nodes.size() == 1)
            addNode(selection.nodes.front());
        else if (!selection.nodes.empty())
            addNodes(selection.nodes);
        else
            addModel();
        m_result.html = m_sheet.html();
        return m_result;
    }

private:
    void addModel() {
        const QString format = toText(m_model.format.name);
        m_sheet.title(QFileInfo(m_document.path).fileName(),
                      m_model.format.needsTranslation ? fill(Text::tr("%1, version %2"), format, m_model.formatVersion)
                                                      : fill(Text::tr(m_model.format.title), m_model.formatVersion));
        m_sheet.paragraph(Sheet::plain(toText(m_model.doc).trimmed()));
        m_sheet.heading(Text::tr("Model"));
        textRow(Text::tr("Graph"), toText(m_model.main().name));
        textRow(Text::tr("Producer"), toText(m_model.producer + ' ' + m_model.producerVersion).trimmed());
        QStringList opsets;
        for (const auto& [domain, version] : m_model.opsets)
            opsets << fill("%1 %2", domain.empty() ? "ai.onnx" : domain, version);
        textRow(Text::tr("Opsets"), opsets.join('\n'));
        textRow(Text::tr("Nodes"), toText(m_model.main().nodes.size()));
        if (!m_model.functions.empty())
            textRow(Text::tr("Functions"), toText(m_model.functions.size()));
        addCost(m_document.totalCost);
        addModelPorts(Text::tr("Inputs"), m_document.working.main().inputs);
        addModelPorts(Text::tr("Outputs"), m_document.working.main().outputs);
        addSignatures();
        m_sheet.heading(Text::tr("Files"));
        m_sheet.rows(std::ssize(m_model.files), [&](int64_t index) {
            const DataFile& file = *m_model.files[index];
            textRow(file.exists() ? bytesText(file.size()) : Text::tr("missing"), QFileInfo(file.path()).fileName());
        });
        Metadata metadata = m_model.metadata;
        std::ranges::copy(m_model.main().metadata, std::back_inserter(metadata));
        addMetadata(metadata);
    }

    void addSignatures() {
        constexpr size_t maxDescribed = 16;
        for (const EntryPoint& signature :
             std::span(m_model.signatures).first(std::min(m_model.signatures.size(), maxDescribed))) {
            m_sheet.heading(fill(Text::tr("Signature %1"), printable(toText(signature.name))));
            m_sheet.row(Text::tr("Graph"), graphHtml(signature.graph));
            for (const EntryPoint::Ports* ports : {&signature.inputs, &signature.outputs}) {
                const QString pattern = ports == &signature.inputs ? Text::tr("input %1") : Text::tr("output %1");
                m_sheet.rows(std::ssize(*ports), [&](int64_t index) {
                    m_sheet.row(fill(pattern, printable(toText((*ports)[index].first))),
                                valueHtml({signature.graph, (*ports)[index].second}));
                });
            }
        }
        if (!m_model.format.needsTranslation || !m_model.functions.empty())
            return;
        m_sheet.heading(Text::tr("Subgraphs"));
        m_sheet.rows(std::ssize(m_model.graphs) - 1, [&](int64_t index) {
            const auto id = static_cast<GraphId>(index + 1);
            m_sheet.row(toText(id), Sheet::plain(printable(toText(m_model.graphs[id].name))) + "<br>" + graphHtml(id));
        });
    }

    void addModelPorts(const QString& heading, const std::vector<ValueId>& ports) {
        m_sheet.heading(heading);
        m_sheet.rows(std::ssize(ports), [&](int64_t index) {
            const Value& value = m_document.working.main().values[ports[index]];
            m_sheet.paragraph(value.source.isValid() ? valueHtml(value.source)
                                                     : Sheet::plain(printable(toText(value.name))));
        });
    }

    void addNode(NodeRef ref) {
        const Node& node = m_model.node(ref);
        const OperatorSchema* schema = findSchema(node);
        const QString domain = node.domain.empty() ? "ai.onnx" : toText(node.domain);
        // A format without opsets gives each operator a version of its own.
        const bool hasOwnVersion = m_model.format.needsTranslation && m_model.opsets.empty();
        const QString pattern = hasOwnVersion ? Text::tr("%1, version %2") : Text::tr("%1, opset %2");
        m_sheet.title(toText(node.op), node.opset > 0 ? fill(pattern, domain, node.opset) : domain);
        if (m_assessment)
            addVerdict(m_assessment->verdicts[ref]);
        if (m_assessment && m_assessment->contrast) {
            const Verdict& predicted = m_assessment->contrast->predicted.verdicts[ref];
            if (differsFromProfile(m_assessment->verdicts[ref], predicted))
                m_sheet.paragraph(messageHtml(printable(differenceText(predicted))));
        }
        m_sheet.heading(Text::tr("Node"));
        textRow(Text::tr("Name"), printable(toText(node.name)));
        textRow(Text::tr("Description"), toText(node.doc).trimmed());
        if (node.function != noId)
            m_sheet.row(Text::tr("Function"), graphHtml(node.function));
        addCost(m_document.costs[ref]);
        addAttributes(node, schema);
        addPorts(Text::tr("Inputs"), ref.graph, node.inputs, schema ? &schema->inputs : nullptr);
        addPorts(Text::tr("Outputs"), ref.graph, node.outputs, schema ? &schema->outputs : nullptr);
        m_sheet.heading(Text::tr("Runs after"));
        m_sheet.rows(std::ssize(node.controlInputs), [&](int64_t i) { nodeRow({ref.graph, node.controlInputs[i]}); });
        addMetadata(node.metadata);
        if (schema) {
            m_sheet.heading(Text::tr("Documentation"));
            m_sheet.paragraph(m_sheet.faint(
                schema->isContrib() ? fill(Text::tr("%1, as %2 defines it"), node.op, schema->provider)
                                    : fill(Text::tr("%1, as defined since opset %2"), node.op, schema->sinceVersion)));
            m_result.documentation = documentationOf(*schema);
        }
    }

    void addVerdict(const Verdict& verdict) {
        QString html = fill(
            "<b>%1</b>", Sheet::plain(fill(Text::tr("%1: %2"), m_assessment->target.name, statusText(verdict.status))));
        for (const QString& line : {verdict.reason.isEmpty() ? dispositionText(verdict.disposition) : verdict.reason,
                                    verdict.remedy().isEmpty() ? QString() : "→ " + verdict.remedy()}) {
            if (!line.isEmpty())
                html += "<br>" + messageHtml(printable(line));
        }
        QColor wash = m_theme.of(verdict.status).strong;
        wash.setAlphaF(0.17F);
        m_sheet.box(html, wash.name(QColor::HexArgb), m_theme.text.name());
    }

    void addAttributes(const Node& node, const OperatorSchema* schema) {
        m_sheet.heading(Text::tr("Attributes"));
        m_sheet.rows(std::ssize(node.attributes), [&](int64_t index) {
            const Attribute& attribute = node.attributes[index];
            const SchemaAttribute* known = schema ? schema->attribute(attribute.name) : nullptr;
            m_sheet.row(toText(attribute.name), attributeHtml(attribute.value),
                        known ? toText(known->description) : "");
            if (const auto* tensor = std::get_if<Tensor>(&attribute.value); tensor && !m_result.tensor) {
                m_result.tensor = *tensor;
                m_result.tensorName = toText(node.name.empty() ? attribute.name : node.name);
            }
        });
        if (!schema)
            return;
        for (const SchemaAttribute& known : schema->attributes) {
            if (node.attribute(known.name))
                continue;
            const bool hasDefault = !std::holds_alternative<std::monostate>(known.defaultValue);
            m_sheet.row(toText(known.name),
                        m_sheet.faint(hasDefault ? fill(Text::tr("%1 (default)"), attributeText(known.defaultValue))
                                                 : Text::tr("not given")),
                        toText(known.description));
        }
    }

    QString attributeHtml(const AttributeValue& value) const {
        if (const auto* subgraph = std::get_if<Subgraph>(&value))
            return graphHtml(subgraph->graph);
        const QString text = toText(attributeText(value, maxListItems));
        return text.isEmpty() ? m_sheet.faint(Text::tr("empty")) : Sheet::plain(text);
    }

    QString graphHtml(GraphId id) const {
        const int count = id == noId ? 0 : static_cast<int>(m_model.graphs[id].nodes.size());
        const QString text =
            count == 1 ? Text::tr("a graph of one node") : fill(Text::tr("a graph of %1 nodes"), count);
        return count == 0 ? text : Sheet::link(NodeRef{id, 0}, text);
    }

    void addPorts(const QString& heading, GraphId graph, const std::vector<ValueId>& values,
                  const std::vector<SchemaParameter>* parameters) {
        m_sheet.heading(heading);
        m_sheet.rows(std::ssize(values), [&](int64_t index) {
            const SchemaParameter* parameter = parameters ? parameterAt(*parameters, index) : nullptr;
            m_sheet.row(parameter ? toText(parameter->name) : toText(index),
                        values[index] == noId ? m_sheet.faint(Text::tr("not given"))
                                              : valueHtml({graph, values[index]}),
                        parameter ? toText(parameter->description) : QString());
        });
    }

    QString valueHtml(ValueRef ref) const {
        QString detail = briefTypeText(m_document.typeOf(ref));
        const Tensor* constant = m_document.constantOf(ref);
        if (constant && constant->isInMemory() && constant->count() <= maxInlineElements)
            detail += " = " + toText(tensorText(*constant, maxInlineElements));
        QString html = Sheet::link(ref, toText(m_model.value(ref).name)) + "<br>" + m_sheet.faint(detail);
        if (const Quantization* grid = m_model.value(ref).quantization.get(); grid && !gridText(*grid).isEmpty())
            html += "<br>" + m_sheet.faint(gridText(*grid));
        return html;
    }

    void addStorage(ValueRef ref) {
        const Value& value = m_model.value(ref);
        if (value.isVariable)
            textRow(Text::tr("Variable"), Text::tr("It keeps its value from run to run."));
        if (value.isSparse)
            textRow(Text::tr("Sparse"), Text::tr("The file leaves out its zeros."));
        const Quantization* grid = value.quantization.get();
        if (!grid)
            return;
        m_sheet.heading(Text::tr("Quantization"));
        m_sheet.paragraph(Sheet::plain(gridText(*grid)));
        if (grid->blockScales != noId)
            m_sheet.row(Text::tr("Scales"), valueHtml({ref.graph, grid->blockScales}));
        if (grid->blockZeroPoints != noId)
            m_sheet.row(Text::tr("Zero points"), valueHtml({ref.graph, grid->blockZeroPoints}));
        if (grid->scales.size() > 1) {
            textRow(Text::tr("Scales"), toText(attributeText(grid->scales, maxListItems)));
            const bool areAlike =
                std::ranges::count(grid->zeroPoints, grid->zeroPoints[0]) == std::ssize(grid->zeroPoints);
            textRow(Text::tr("Zero points"),
                    areAlike ? toText(grid->zeroPoints[0]) : toText(attributeText(grid->zeroPoints, maxListItems)));
        }
        const int bits = elementBits(value.type.element);
        if (grid->scales.size() == 1 && isInteger(value.type.element) && bits <= 16) {
            const double lowest = elementName(value.type.element).starts_with('u') ? 0 : -std::ldexp(1, bits - 1);
            const auto real = [&](double step) {
                return grid->scales[0] * (step - static_cast<double>(grid->zeroPoints[0]));
            };
            textRow(Text::tr("Range"),
                    fill(Text::tr("%1 to %2"), real(lowest), real(lowest + std::ldexp(1, bits) - 1)));
        }
    }

    /// Each expression in full, and where its symbols come from.
    void addOpenSizes(const ValueType& type) {
        std::set<std::string> symbols;
        for (size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
            const Dim& dim = (*type.shape)[axis];
            const SizeExpr size = dim;
            if (!dim.expression.isUnknown() && !size.loneSymbol())
                textRow(fill(Text::tr("Axis %1"), axis), toText(size.text()));
            std::ranges::copy(size.symbols(), std::inserter(symbols, symbols.end()));
        }
        for (const OpenSymbol& symbol : m_document.symbols) {
            const Value& first = m_document.working.value(symbol.value);
            if (symbols.contains(symbol.name))
                textRow(toText(symbol.name), fill(symbol.isOfInput || first.type.isDeclared
                                                      ? Text::tr("axis %1 of %2")
                                                      : Text::tr("axis %1 of %2, which depends on the data"),
                                                  symbol.axis, first.name));
        }
    }

    void addValue(ValueRef ref) {
        const Graph& graph = m_model.graphs[ref.graph];
        const Value& value = m_model.value(ref);
        const ValueType& type = m_document.typeOf(ref);
        m_sheet.title(toText(value.name), briefTypeText(type));
        m_sheet.heading(Text::tr("Value"));
        if (type.isDeclared)
            textRow(Text::tr("Shape"), Text::tr("As the file declares it; it could not be inferred."));
        addOpenSizes(type);
        if (value.type.shape && value.type.text() != type.text())
            textRow(Text::tr("Declared"), toText(value.type.text()));
        if (const std::optional<Dims> dims = type.dims()) {
            textRow(Text::tr("Elements"), toText(elementCount(*dims)));
            if (elementBits(type.element) > 0)
                textRow(Text::tr("Size"), bytesText(byteCount(type.element, elementCount(*dims))));
        }
        if (value.outer != noId && graph.parent.isValid())
            m_sheet.row(Text::tr("Captures"), valueHtml({graph.parent.graph, value.outer}));
        if (const Tensor* constant = m_document.constantOf(ref)) {
            m_result.tensor = *constant;
            m_result.tensorName = toText(value.name);
            if (const FileRange* range = constant->fileRange())
                textRow(Text::tr("Stored in"), QFileInfo(range->file->path()).fileName());
        }
        addStorage(ref);
        addNeighbours(ref);
    }

    void addNeighbours(ValueRef ref) {
        const Graph& graph = m_model.graphs[ref.graph];
        m_sheet.heading(Text::tr("Made by"));
        if (const NodeId producer = m_model.value(ref).producer; producer != noId)
            nodeRow({ref.graph, producer});
        std::vector<NodeId> readers;
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            forEachRead(graph.nodes[id], [&](ValueId read) {
                if (read == ref.value && (readers.empty() || readers.back() != id))
                    readers.push_back(id);
            });
        }
        m_sheet.heading(Text::tr("Read by"));
        m_sheet.rows(std::ssize(readers), [&](int64_t index) { nodeRow({ref.graph, readers[index]}); });
    }

    void addNodes(const std::vector<NodeRef>& nodes) {
        m_sheet.title(fill(Text::tr("%1 nodes"), nodes.size()), Text::tr("selected"));
        if (m_assessment) {
            const Verdict& first = m_assessment->verdicts[nodes.front()];
            const auto agrees = [&](NodeRef node) { return m_assessment->verdicts[node].reason == first.reason; };
            if (!first.reason.isEmpty() && std::ranges::all_of(nodes, agrees))
                addVerdict(first);
        }
        m_sheet.heading(Text::tr("Together"));
        addCost(costOf(m_document, nodes));
        m_sheet.heading(Text::tr("Nodes"));
        m_sheet.rows(std::ssize(nodes), [&](int64_t index) { nodeRow(nodes[index]); });
    }

    void nodeRow(NodeRef ref) {
        const Node& node = m_model.node(ref);
        m_sheet.row(toText(node.op), Sheet::link(ref, toText(displayName(m_model.graphs[ref.graph], node))));
    }

    void addCost(const Cost& cost) {
        if (cost.parameters > 0)
            textRow(Text::tr("Parameters"), countText(cost.parameters));
        if (!cost.macs.isZero())
            textRow(Text::tr("MACs"), amountText(cost.macs, countText));
        if (!cost.activationBytes.isZero())
            textRow(Text::tr("Activations"), amountText(cost.activationBytes, bytesText));
    }

    void addMetadata(const Metadata& metadata) {
        m_sheet.heading(Text::tr("Metadata"));
        m_sheet.rows(std::ssize(metadata), [&](int64_t index) {
            m_sheet.paragraph(m_sheet.faint(toText(metadata[index].first)) + "<br>" +
                              Sheet::plain(toText(metadata[index].second)));
        });
    }

    void textRow(const QString& label, const QString& text) { m_sheet.row(label, Sheet::plain(text)); }

    const Document& m_document;
    const Model& m_model;
    const Assessment* m_assessment;
    const Theme& m_theme;
    Sheet m_sheet;
    Description m_result;
};

} // namespace

Description describe(const Document& document, const Assessment* assessment, const GraphSelection& selection,
                     const QPalette& palette) {
    return Describer(document, assessment, palette).describe(selection);
}

} // namespace opscope
