// On random graphs, whatever order the lowering leaves the elements in, the real LiteRT computes what ONNX Runtime
// does. OPSCOPE_SEEDS sets how many graphs are tried.
#include "daq/random_graph.h"
#include "ops/node_view.h"
#include "tflite_export/converted.h"

#include <QTest>

#include <algorithm>

using namespace opscope;
using namespace opscope::testing;
using tflite::Delegate;

namespace {

unsigned seedCount() {
    return qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 90;
}

QString listOf(const Dims& numbers) {
    return toText(numbers).mid(1).chopped(1);
}

/// A chain of up to six axes that is reshaped and transposed between operators which each need something of an axis.
class LayoutChain {
public:
    explicit LayoutChain(unsigned seed) : m_random(seed), m_dims(factored(pick(2) == 0 ? 360 : 144)) {
        m_inputs << fill("float[%1] v0", listOf(m_dims));
        for (int step = 0; step < 5; ++step) {
            move();
            move();
            compute();
        }
        m_body << fill("y = Identity(v%1)", m_count);
    }

    Document document() const { return smallModel(m_inputs.join(", "), m_constants.join(", "), m_body.join('\n')); }
    QString text() const { return (m_inputs + m_constants + m_body).join('\n'); }

private:
    int64_t pick(int64_t count) { return static_cast<int64_t>(m_random() % count); }
    int64_t rank() const { return std::ssize(m_dims); }

    Dims factored(int64_t count) {
        Dims dims(1 + pick(6), 1);
        for (int64_t factor = 2; count > 1; ++factor) {
            for (; count % factor == 0; count /= factor)
                dims[pick(std::ssize(dims))] *= factor;
        }
        return dims;
    }

    Dims shuffledAxes() {
        Dims order = axesFrom(0, rank());
        for (int64_t axis = 1; axis < rank(); ++axis)
            std::swap(order[axis], order[pick(axis + 1)]);
        return order;
    }

    QString integers(const Dims& numbers) {
        m_constants << fill("int64[%1] c%2 = {%3}", numbers.size(), m_constants.size(), listOf(numbers));
        return fill("c%1", m_constants.size() - 1);
    }

    /// A weight, or another input that lies in an order of its own.
    QString operand(const Dims& dims) {
        const QString name = fill(pick(2) == 0 ? "w%1" : "x%1", m_inputs.size());
        m_inputs << fill("float[%1] %2", listOf({dims.rbegin(), dims.rend()}), name);
        m_body << fill("t%1 = Transpose(%1)", name);
        return 't' + name;
    }

    /// `call` has @ for the value so far.
    void apply(QString call) {
        m_body << fill("v%1 = %2", m_count + 1, call.replace('@', fill("v%1", m_count)));
        ++m_count;
    }

    void move() {
        if (pick(2) == 0) {
            m_dims = factored(elementCount(m_dims));
            apply(fill("Reshape(@, %1)", integers(m_dims)));
            return;
        }
        const Dims order = shuffledAxes();
        const Dims before = m_dims;
        std::ranges::transform(order, m_dims.begin(), [&](int64_t axis) { return before[axis]; });
        apply(fill("Transpose<perm = %1>(@)", toText(order)));
    }

    void compute() {
        const int64_t axis = pick(rank());
        Dims other = m_dims;
        switch (pick(9)) {
        case 0:
            for (int64_t& size : other)
                size = pick(2) == 0 ? 1 : size == 1 && elementCount(m_dims) < 500 ? 2 : size;
            m_dims = *broadcastDims(m_dims, other);
            return apply(fill(pick(2) == 0 ? "Mul(@, %1)" : "Sub(%1, @)", operand(other)));
        case 1:
            m_dims[axis] += other[axis] = 1 + pick(2);
            return apply(fill("Concat<axis = %1>(%2, @)", axis, operand(other)));
        case 2: {
            const int64_t start = pick((m_dims[axis] + 1) / 2);
            const int64_t step = 1 + pick(2);
            m_dims[axis] = (m_dims[axis] - start + step - 1) / step;
            const QString starts = integers({start});
            const QString ends = integers({1000});
            const QString axes = integers({axis});
            return apply(fill("Slice(@, %1, %2, %3, %4)", starts, ends, axes, integers({step})));
        }
        case 3:
            return apply(fill("Softmax<axis = %1>(@)", axis));
        case 4:
            m_body << fill("m%1 = ReduceMean<axes = [%2]>(v%1)", m_count, axis);
            return apply(fill("Add(@, m%1)", m_count));
        case 5:
            m_dims.back() = 2 + pick(5);
            return apply(fill("MatMul(@, %1)", operand({other.back(), m_dims.back()})));
        case 6: {
            Dims pads(2 * rank());
            m_dims[axis] += (pads[axis] = pick(2)) + (pads[rank() + axis] = 1);
            return apply(fill("Pad(@, %1)", integers(pads)));
        }
        case 7: {
            Dims positions(1 + pick(7));
            std::ranges::generate(positions, [&] { return pick(2 * other[axis]) - other[axis]; });
            m_dims[axis] = std::ssize(positions);
            return apply(fill("Gather<axis = %1>(@, %2)", axis, integers(positions)));
        }
        default:
            return apply("Tanh(@)");
        }
    }

    Random m_random;
    Dims m_dims;
    int m_count = 0;
    QStringList m_inputs;
    QStringList m_constants;
    QStringList m_body;
};

Delegate delegateFor(unsigned seed) {
    return std::array{Delegate::None, Delegate::Gpu, Delegate::Micro}[seed % 3];
}

} // namespace

class PropertyTest : public QObject {
    Q_OBJECT

    void compare(const Converted& converted, unsigned seed, const QString& text) {
        const QString about = fill("seed %1\n%2\n%3\n%4", seed, converted.reasons(), converted.operators(), text);
        QVERIFY2(converted.lowered.write, qPrintable(about));
        try {
            const double error = converted.errorOnce(m_source, m_file);
            QVERIFY2(error < 1e-4, qPrintable(fill("error %1 at %2", error, about)));
        } catch (const Error& error) {
            QFAIL(qPrintable(error.message() + ' ' + about));
        }
    }

    Runner m_source;
    Runner m_file;

private slots:
    void layoutsKeepEveryElementInItsPlace() {
        for (unsigned seed = 0; seed < 2 * seedCount() && !QTest::currentTestFailed(); ++seed) {
            const LayoutChain chain(seed);
            compare({chain.document(), delegateFor(seed)}, seed, chain.text());
        }
    }

    void transposesForTheGpuHaveFourAxesAtMost() {
        for (unsigned seed = 0; seed < 2 * seedCount(); ++seed) {
            const Converted converted(LayoutChain(seed).document(), Delegate::Gpu);
            const Graph& graph = converted.model().main();
            for (const Node& node : graph.nodes)
                QVERIFY2(node.op != "TRANSPOSE" || graph.values[node.outputs[0]].type.shape->size() <= 4,
                         qPrintable(toText(seed)));
        }
    }

    void randomModelsMatch() {
        for (unsigned seed = 0; seed < seedCount() && !QTest::currentTestFailed(); ++seed) {
            const auto model = std::make_shared<const Model>(seed % 4 == 3 ? randomBranches(seed) : randomModel(seed));
            compare({analyze(model), delegateFor(seed)}, seed, describe(*model));
        }
    }
};

QTEST_GUILESS_MAIN(PropertyTest)
#include "property_test.moc"
