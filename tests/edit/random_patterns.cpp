#include "edit/random_patterns.h"

#include "base/text.h"
#include "common/environment.h"
#include "common/source_path.h"
#include "daq/random_graph.h"
#include "daq/small_models.h"

#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace opscope::testing {
namespace {

class Patterns {
public:
    explicit Patterns(unsigned seed) : m_random(seed) {}

    Model make(unsigned which) {
        constexpr std::array patterns = {&Patterns::padConvNorm, &Patterns::shuffle,  &Patterns::variadic,
                                         &Patterns::globalPool,  &Patterns::blocks,   &Patterns::split,
                                         &Patterns::leftovers,   &Patterns::branches, &Patterns::doubling,
                                         &Patterns::samePadding, &Patterns::view,     &Patterns::steps};
        return (this->*patterns[which % patterns.size()])();
    }

    Model makeEdge(unsigned which) {
        static const QStringList paragraphs =
            QString::fromUtf8(fileContent(sourcePath("tests/edit/edge_patterns.txt"))).split("\n\n").mid(1);
        QHash<QString, QString> named;
        draw(paragraphs.front(), named);
        const QStringList fields = draw(paragraphs[1 + which % (paragraphs.size() - 1)], named).split(';');
        return model(fields.at(1), fields.at(2), fields.at(3), fields.at(0).toInt());
    }

private:
    QString draw(QString text, QHash<QString, QString>& named) {
        static const QRegularExpression innermost("«(?:(\\w+)=)?([^«»]*)»");
        for (auto found = innermost.match(text); found.hasMatch(); found = innermost.match(text)) {
            const QStringList choices = found.captured(2).split('|');
            const QString chosen =
                choices.size() == 1 ? named.value(choices[0], choices[0]) : choices[between(0, choices.size() - 1)];
            if (found.hasCaptured(1))
                named[found.captured(1)] = chosen;
            text.replace(found.capturedStart(), found.capturedLength(), chosen);
        }
        return text;
    }

    int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(m_random() % (high - low + 1)); }
    const char* oneOf(std::initializer_list<const char*> items) {
        return items.begin()[between(0, std::ssize(items) - 1)];
    }
    Dims several(int64_t count, int64_t low, int64_t high) {
        Dims values(count);
        std::ranges::generate(values, [&] { return between(low, high); });
        return values;
    }
    QString image(int64_t channels) {
        return fill("float%1 x", Dims{between(1, 2), channels, between(3, 7), between(3, 7)});
    }
    static QString list(const char* name, const Dims& numbers) {
        return fill("int64[%1] %2 = {%3}", numbers.size(), name, toText(numbers).mid(1).chopped(1));
    }

    static Model model(const QString& inputs, const QString& constants, const QString& body, int opset = 21) {
        const Document document =
            analyze(smallModel(inputs, constants, body, opset).source, {.keepSymbolicBatch = true});
        Model result = *document.source;
        for (const ValueId output : result.main().outputs)
            result.main().values[output].type = document.typeOf({mainGraph, output});
        return result;
    }

    Model padConvNorm() {
        const int64_t channels = between(1, 4);
        const Dims edges = several(4, 0, 2);
        return model(
            fill("%1, float%2 w, float[%3] wb, float[%3] p", image(channels),
                 Dims{channels, channels, between(1, 3), between(1, 3)}, channels),
            list("a", {0, 0, edges[0], edges[1], 0, 0, edges[2], edges[3]}),
            fill("b = Pad(x, a) c = Conv<pads = %1, strides = %2>(b, w%3) y = BatchNormalization(c, p, wb, wb, p)",
                 several(4, 0, 1), several(2, 1, 2), oneOf({"", ", wb"})));
    }

    Model shuffle() {
        const Dims sizes = several(between(5, 7), 1, 4);
        Dims order(sizes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, m_random);
        return model(fill("float[%1] x", elementCount(sizes)), list("a", {-1}) + ", " + list("b", sizes),
                     fill("r = Reshape(x, b) t = Transpose<perm = %1>(r) y = Reshape(t, a)", order));
    }

    Model variadic() {
        return model(image(3) + ", float[3, 1, 1] w, float[1] wb", "",
                     fill("y = %1(x, w, wb)", oneOf({"Sum", "Mean", "Max", "Min"})));
    }

    Model globalPool() {
        return model(image(between(1, 4)), "", fill("y = %1(x)", oneOf({"GlobalAveragePool", "GlobalMaxPool"})));
    }

    Model samePadding() {
        const char* node = oneOf(
            {"Conv<%1>(x, w)", "MaxPool<%1>(x)", "AveragePool<%1>(x)", "AveragePool<count_include_pad = 1, %1>(x)"});
        const Dims kernel = several(2, 2, 3);
        return model(fill("%1, float%2 w", image(2), Dims{3, 2, kernel[0], kernel[1]}), "",
                     "y = " + fill(node, fill("auto_pad = \"%1\", kernel_shape = %2, strides = %3",
                                              oneOf({"SAME_UPPER", "SAME_LOWER", "VALID"}), kernel, several(2, 1, 2))));
    }

    Model view() {
        const int64_t rows = between(1, 3);
        return model(fill("float[N, %1, 4] x", 2 * rows), list("rest", {rows, between(0, 1) == 0 ? -1 : 8}),
                     "n = Shape<end = 1>(x) s = Concat<axis = 0>(n, rest) y = Reshape(x, s)");
    }

    Model steps() {
        return model(image(2), fill("float s = {0.0%1}, uint8 z = {%2}", between(2, 9), between(90, 160)),
                     fill("q = QuantizeLinear(x, s, z) m = %1(q) y = DequantizeLinear(m, s, z)",
                          oneOf({"MaxPool<kernel_shape = [2, 2], pads = [1, 0, 0, 1]>", "Transpose", "Flatten"})));
    }

    Model blocks() {
        const int64_t block = between(2, 3);
        return model(image(block * block * between(1, 3)), "",
                     fill("y = DepthToSpace<blocksize = %1, mode = \"%2\">(x)", block, oneOf({"DCR", "CRD"})));
    }

    Model split() {
        return model(image(between(2, 5)), "", fill("y, y2 = Split<axis = %1, num_outputs = 2>(x)", between(1, 3)));
    }

    Model doubling() {
        return model(image(2), fill("float[4] s = {1, 1, %1, 2}", between(1, 2)),
                     fill("y = Resize<mode = \"%1\", coordinate_transformation_mode = \"%2\", nearest_mode = "
                          "\"round_prefer_floor\">(x, , s)",
                          oneOf({"nearest", "linear", "cubic"}),
                          oneOf({"pytorch_half_pixel", "half_pixel_symmetric"})));
    }

    /// A dead node, shape arithmetic, a weight among the inputs and a type that is declared wrongly.
    Model leftovers() {
        Model result = model(
            image(2) + ", float[1] w", list("rest", {-1}),
            fill("dead = Abs(x) s = Shape<end = %1>(x) t = Concat<axis = 0>(s, rest) r = Reshape(x, t) y = Mul(r, w)",
                 between(1, 3)));
        Graph& graph = result.main();
        graph.inputs.push_back(graph.findValue("w"));
        graph.values[graph.findValue("r")].type = ValueType::tensor(ElementType::Float32, {between(100, 200)});
        return result;
    }

    Model branches() {
        return model(image(2), fill("bool c = {%1}", between(0, 1)),
                     fill(R"(f = acme.Leak<slope = 0.%1>(x)
                             y = If<then_branch = t () => (float[] a) { a = Add(f, x) },
                                    else_branch = e () => (float[] b) { b = acme.Leak<slope = 2.0>(f) }>(c)
                             } <domain: "acme", opset_import: ["" : 21]>
                             Leak <slope> (i) => (o) { n = Neg(i) o = LeakyRelu<alpha: float = @slope>(n))",
                          between(1, 9)));
    }

    Random m_random;
};

} // namespace

Model randomSource(unsigned seed) {
    Model model = seed % 4 == 0 ? Patterns(seed / 4).make(seed / 4) : randomModel(seed);
    for (Value& value : model.main().values) {
        if (value.producer != noId)
            value.constant.reset();
    }
    return model;
}

Model randomEdgePattern(unsigned seed) {
    return Patterns(seed).makeEdge(seed);
}

} // namespace opscope::testing
