#include "contrib_cases.h"

#include "base/error.h"
#include "common/source_path.h"
#include "onnx/onnx_text.h"
#include "ops/evaluate/elements.h"
#include "ops/schema/catalogue.h"

#include <QDir>
#include <QRegularExpression>

#include <random>

namespace opscope::testing {
namespace {

/// One input, or one stated output.
struct Operand {
    bool isConstant = false;
    QString typeName;
    QStringList sizes;
    QString relation; ///< "<", "=", "=#" or empty.
    QString elements;
};

Operand operandOf(const QString& text) {
    static const QRegularExpression form(R"(^(const )?(\w+)\[(.*)\](<|=#|=)?\(?([^)]*)\)?$)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        throw Error("`%1` is no operand.", text);
    return {match.hasCaptured(1), match.captured(2), match.captured(3).split(',', Qt::SkipEmptyParts),
            match.captured(4), match.captured(5)};
}

ElementType elementNamed(const QString& name) {
    return elementOfSchemaType("tensor(" + name.toStdString() + ")");
}

/// A sum of products.
double numberOf(QString text, const SymbolSizes& sizes) {
    double sum = 0;
    for (const QString& summand : text.replace("-", "+-1*").split('+', Qt::SkipEmptyParts)) {
        double product = 1;
        for (const QString& factor : summand.split('*'))
            product *= factor[0].isLetter() ? static_cast<double>(sizes.at(factor.toStdString())) : factor.toDouble();
        sum += product;
    }
    return sum;
}

Dims dimsOf(const QStringList& texts, const SymbolSizes& sizes) {
    Dims dims;
    for (const QString& text : texts)
        dims.push_back(text == "?" ? -1 : static_cast<int64_t>(numberOf(text, sizes)));
    return dims;
}

/// A file can declare a symbol, but no sum. Empty for a number.
QString symbolFor(QString size) {
    if (std::ranges::none_of(size, [](QChar each) { return each.isLetter(); }))
        return {};
    return size.size() == 1 ? size : "n_" + size.replace("+", "_plus_").replace("-", "_less_").replace("*", "_by_");
}

Tensor tensorFor(const Operand& operand, const SymbolSizes& sizes, unsigned seed) {
    const ElementType type = elementNamed(operand.typeName);
    const Dims dims = dimsOf(operand.sizes, sizes);
    const QStringList given = operand.elements.split(' ');
    const int64_t bound = operand.relation == "<" ? operand.elements.toInt() : type == ElementType::Bool ? 2 : 256;
    std::mt19937 random(seed);
    Bytes bytes(byteCount(type, elementCount(dims)), '\0');
    for (int64_t i = 0; i < elementCount(dims); ++i) {
        if (operand.relation == "=")
            store(type, bytes.data(), i, numberOf(given[i % given.size()], sizes));
        else if (isFloating(type))
            store(type, bytes.data(), i, static_cast<double>(random() % 2001) / 1000 - 1);
        else
            store(type, bytes.data(), i, static_cast<int64_t>(random() % bound));
    }
    return Tensor::fromBytes(type, dims, std::move(bytes));
}

/// What the model takes for an input: for one that it computes, a vector of that length.
Operand portOf(const Operand& operand) {
    return operand.relation == "=#" ? Operand{.typeName = "float", .sizes = {operand.elements}} : operand;
}

QStringList withChoicesMade(const QString& line) {
    static const QRegularExpression choice(R"(\{([^{}]*\|[^{}]*)\})");
    const QRegularExpressionMatch match = choice.match(line);
    if (!match.hasMatch())
        return {line};
    QStringList lines;
    for (const QString& each : match.captured(1).split('|'))
        lines << withChoicesMade(QString(line).replace(match.capturedStart(), match.capturedLength(), each));
    return lines;
}

using Definitions = std::map<QString, QString>;

QString expanded(QString text, const Definitions& definitions) {
    static const QRegularExpression use(R"(\$(\w+))");
    for (auto match = use.match(text); match.hasMatch(); match = use.match(text))
        text.replace(match.capturedStart(), match.capturedLength(), definitions.at(match.captured(1)));
    return text;
}

ContribCase caseOf(const QString& line, const Definitions& definitions) {
    static const QRegularExpression form(
        R"(^(?:(nchwc|nhwc)\.)?(\w+)(?:@(\d+))? +(<.*>)? *\((.*)\) -> (.*?)(?: where (\w)=(\d+))?$)");
    static const QRegularExpression comma(", ");
    const QRegularExpressionMatch match = form.match(line);
    if (!match.hasMatch())
        throw Error("`%1` is no case.", line);
    ContribCase made{.name = line,
                     .op = match.captured(2).toStdString(),
                     .opset = match.hasCaptured(3) ? match.captured(3).toInt() : 21,
                     .attributes = expanded(match.captured(4), definitions),
                     .inputs = expanded(match.captured(5), definitions).split(comma, Qt::SkipEmptyParts),
                     .outputs = match.captured(6).split(comma)};
    if (match.hasCaptured(1))
        made.domain = match.captured(1) == "nchwc" ? "com.microsoft.nchwc" : "com.ms.internal.nhwc";
    else if (findSchema("com.microsoft", made.op, 1))
        made.domain = "com.microsoft";
    if (match.captured(6) == "refused")
        made.kind = ContribCase::Kind::Refused;
    else if (match.captured(6) == "malformed")
        made.kind = ContribCase::Kind::Malformed;
    else if (match.captured(6).contains('['))
        made.kind = ContribCase::Kind::Stated;
    if (match.hasCaptured(7))
        made.fixed.emplace(match.captured(7).toStdString(), match.captured(8).toInt());
    return made;
}

void readCases(const QString& path, std::vector<ContribCase>& cases) {
    static const QRegularExpression definition(R"(^let (\w+) = (.*)$)");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("Cannot read %1.", path);
    Definitions definitions;
    for (const QString& line : QString::fromUtf8(file.readAll()).replace("\n ", " ").split('\n', Qt::SkipEmptyParts)) {
        if (const QRegularExpressionMatch match = definition.match(line); match.hasMatch()) {
            definitions[match.captured(1)] = match.captured(2);
        } else if (!line.startsWith('#')) {
            for (const QString& each : withChoicesMade(line))
                cases.push_back(caseOf(each, definitions));
        }
    }
}

} // namespace

SymbolSizes ContribCase::sizes(int setting) const {
    SymbolSizes all = fixed;
    all.merge(setting == 0 ? SymbolSizes{{"B", 1}, {"S", 3}, {"T", 5}, {"P", 4}, {"H", 9}, {"W", 12}}
                           : SymbolSizes{{"B", 2}, {"S", 5}, {"T", 7}, {"P", 6}, {"H", 14}, {"W", 11}});
    for (const QString& input : inputs) {
        for (const QString& size : input == "-" ? QStringList() : portOf(operandOf(input)).sizes) {
            if (const QString symbol = symbolFor(size); !symbol.isEmpty())
                all.emplace(symbol.toStdString(), static_cast<int64_t>(numberOf(size, all)));
        }
    }
    return all;
}

Model ContribCase::model(std::optional<int> setting) const {
    const SymbolSizes given = sizes(setting.value_or(0));
    QStringList ports;
    QStringList read;
    QString body;
    std::map<std::string, Tensor> constants;
    for (const QString& input : inputs) {
        const QString name = fill("x%1", read.size());
        read << (input == "-" ? R"("")" : name);
        if (input == "-")
            continue;
        const Operand operand = operandOf(input);
        QStringList declared = portOf(operand).sizes;
        for (QString& size : declared)
            size = setting || symbolFor(size).isEmpty() ? toText(dimsOf({size}, given)[0]) : symbolFor(size);
        const bool isComputed = operand.relation == "=#";
        const QString sizesText = declared.empty() ? "" : "[" + declared.join(',') + "]";
        const QString type = operand.typeName == "sparse" ? "sparse_tensor(float" + sizesText + ")"
                                                          : portOf(operand).typeName + sizesText;
        ports << type + ' ' + name + (isComputed ? "_sized" : "");
        if (isComputed)
            body +=
                fill("%1_shape = Shape(%1_sized)  %1_size = %2(%1_shape)  %1 = Cast<to=%3>(%1_size)\n", name,
                     operand.sizes.empty() ? "Squeeze" : "Identity", static_cast<int>(elementNamed(operand.typeName)));
        if (operand.isConstant)
            constants.emplace(name.toStdString(), tensorFor(operand, given, read.size()));
    }
    QStringList written;
    QStringList results;
    for (const QString& output : outputs) {
        written << (output == "-" ? R"("")" : fill("y%1", written.size()));
        if (output != "-")
            results << (output.startsWith("y:") ? output.mid(2) + "[] " : "") + written.back();
    }
    const QString imported = domain.empty() ? "" : fill(R"(, "%1": %2)", domain, domain.ends_with("nhwc") ? opset : 1);
    Model made =
        parseOnnxText(fill(R"(<ir_version: 10, opset_import: ["": %1%2]> g (%3) => (%4) { %5 %6 = %7 %8 (%9) })", opset,
                           imported, ports.join(", "), results.join(", "), body, written.join(", "),
                           domain.empty() ? op : domain + '.' + op, attributes, read.join(", "))
                          .toStdString());
    Graph& graph = made.main();
    for (const auto& [constantName, tensor] : constants) {
        const ValueId id = graph.findValue(constantName);
        graph.values[id].constant = tensor;
        std::erase(graph.inputs, id);
    }
    return made;
}

std::vector<Tensor> ContribCase::feeds(int setting) const {
    const SymbolSizes given = sizes(setting);
    std::vector<Tensor> tensors;
    for (const QString& input : inputs) {
        if (input != "-" && !operandOf(input).isConstant)
            tensors.push_back(tensorFor(portOf(operandOf(input)), given, 100 + tensors.size()));
    }
    return tensors;
}

std::vector<ValueType> ContribCase::statedTypes(int setting) const {
    std::vector<ValueType> types;
    for (const QString& output : outputs) {
        if (output == "-")
            continue;
        const Operand operand = operandOf(output);
        types.push_back(ValueType::tensor(elementNamed(operand.typeName), dimsOf(operand.sizes, sizes(setting))));
    }
    return types;
}

const std::vector<ContribCase>& contribCases() {
    static const std::vector<ContribCase> cases = [] {
        std::vector<ContribCase> all;
        for (const QFileInfo& file : QDir(sourcePath("tests/contrib/cases")).entryInfoList({"*.txt"}))
            readCases(file.filePath(), all);
        return all;
    }();
    return cases;
}

} // namespace opscope::testing
