// Translations whose every element must be TensorFlow's, whether it is computed in ONNX Runtime or folded.
#include "common/run_model.h"
#include "edit/edit.h"
#include "formats/onnx_files.h"
#include "formats/tensorflow/tensorflow_frontend.h"
#include "tensorflow/tensorflow_text.h"

#include <QTest>

#include <cmath>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Floats = std::vector<float>;
using Tensors = std::vector<Tensor>;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

bool isClose(float got, float wanted) {
    return got == wanted || (std::isnan(got) && std::isnan(wanted)) || std::abs(got / wanted - 1) <= 1e-5;
}

Tensor list(const Floats& numbers) {
    return Tensor::fromFloats({std::ssize(numbers)}, numbers);
}

Tensor counting(const Dims& dims) {
    return ramp(elementCount(dims)).reshaped(dims);
}

QString cast(const QString& name, const QString& input, const QString& from, const QString& to) {
    return node(name, "Cast", input, attr("SrcT", "type: DT_" + from) + attr("DstT", "type: DT_" + to));
}

QString einsum(const QString& equation, const QString& inputs = "a,b") {
    return node("y", "Einsum", inputs, attr("equation", "s: '" + equation + "'"));
}

/// As TensorFlow 2 writes it, of `a`.
QString dropout(const QString& rate) {
    return floats("rate", {}, rate) + floats("one", {}, "1") + floats("zero", {}, "0") + node("s", "Shape", "a") +
           node("noise", "RandomUniform", "s", attr("dtype", "type: DT_FLOAT")) + node("keep", "Sub", "one,rate") +
           node("scaled", "RealDiv", "a,keep") + node("mask", "GreaterEqual", "noise,rate") +
           node("y", "SelectV2", "mask,scaled,zero");
}

} // namespace

class TensorFlowValuesTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    Runner m_runner;

    /// The inputs are named `a` and `b`, and their sizes are open.
    Document open(const Tensors& inputs, QString nodes, bool areConstants = false) const {
        ModelOptions options{.outputs = {"y"}, .keepSymbolicBatch = true};
        for (size_t place = 0; place < inputs.size(); ++place) {
            const QString name = place == 0 ? "a" : "b";
            nodes += placeholder(name, Dims(inputs[place].dims().size(), -1));
            if (areConstants)
                options.inputValues.push_back({.name = name.toStdString(), .value = inputs[place]});
        }
        return tf::analyzeTensorFlow(m_folder.read(nodes.toStdString()).model, options);
    }

    static QString refusalsOf(const Document& document) {
        QString reasons;
        for (const SettledNode& settled : document.settled)
            reasons += settled.verdict.reason;
        return reasons;
    }

private slots:
    void otherPortsLeaveNothingOfTheEarlierOnes() {
        const QString nodes = placeholder("a", {-1, -1}) + floats("c", {}, "2") +
                              node("d", "PlaceholderWithDefault", "c", attr("dtype", "type: DT_FLOAT")) +
                              node("s", "Shape", "a") + node("m", "Mul", "a,d") + node("y", "Reshape", "m,s") +
                              node("z", "Neg", "a");
        const Model source = m_folder.read(nodes.toStdString()).model;
        const auto describe = [](const Document& document) {
            const Graph& graph = document.source->main();
            QStringList facts = document.notes;
            facts << fill("%1 inputs, %2 outputs", graph.inputs.size(), graph.outputs.size());
            for (ValueRef ref{mainGraph, 0}; ref.value < std::ssize(graph.values); ++ref.value)
                facts << toText(document.typeOf(ref).text()) + (document.constantOf(ref) ? " constant" : "");
            return facts;
        };
        Document document = tf::analyzeTensorFlow(source, {.inputShapes = {{"a", {2, 3}}}, .outputs = {"y"}});
        for (const ModelOptions& options : {ModelOptions{.outputs = {"z"}}, ModelOptions{.keepSymbolicBatch = true},
                                            ModelOptions{.inputShapes = {{"m", {4, 5}}, {"a", {5, 4}}}}}) {
            document = *rewrite::applyEdit(document, rewrite::ChoosePorts{options}).document;
            QCOMPARE(describe(document), describe(tf::analyzeTensorFlow(source, options)));
        }
    }

    void computes_data() {
        QTest::addColumn<Tensors>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<Tensor>("expected");
        const auto row = [](const char* name, const Tensors& inputs, const QString& nodes, const Tensor& expected) {
            QTest::newRow(name) << inputs << nodes << expected;
        };
        const auto binary = [&](const char* op, const Floats& a, const Floats& b, const Floats& expected) {
            row(op, {list(a), list(b)}, node("y", op, "a,b"), list(expected));
        };
        // The float 0.1 is above a tenth, so it goes into 1 only nine times.
        binary("FloorMod", {1, -1, 7, -7, 6, 1e30F, 3}, {0.1F, 0.1F, -2, -2, -3, 7, infinity},
               {0.099999987F, 1.4901161e-8F, -1, -1, 0, 1, 3});
        row("FloorMod by a constant", {list({1, 3e9F})}, floats("c", {}, "0.1") + node("y", "FloorMod", "a,c"),
            list({0.099999987F, std::fmod(3e9F, 0.1F)}));
        row("FloorMod by a power of two", {list({5.5, -0.5, 1e30F})},
            floats("c", {}, "2") + node("y", "FloorMod", "a,c"), list({1.5, 1.5, 0}));
        binary("TruncateMod", {7, -7}, {-2, 2}, {1, -1});
        binary("TruncateDiv", {7, -7}, {2, 2}, {3, -3});
        row("FloorDiv of integers", {list({7, -7, -6, -2147483648.0F}), list({-2, 2, 2, 1e9})},
            cast("i", "a", "FLOAT", "INT32") + cast("j", "b", "FLOAT", "INT32") + node("y", "FloorDiv", "i,j"),
            list({-4, -4, -3, -3}));

        binary("DivNoNan", {1, 0, notANumber, 6}, {0, 0, 0, 3}, {0, 0, 0, 2});
        binary("MulNoNan", {infinity, notANumber, 0, 2}, {0, 0, infinity, 3}, {0, 0, notANumber, 6});
        binary("Xdivy", {0, 1, 6}, {0, 0, 3}, {0, infinity, 2});
        binary("Xlogy", {0, 0, 2}, {0, -1, 4}, {0, 0, 2.7725887F});
        binary("Xlog1py", {0, 2, 2}, {-1, 1e-20F, 3}, {0, 2e-20F, 2.7725887F});
        row("Erfc", {list({-1, 0, 5, infinity})}, node("y", "Erfc", "a"), list({1.8427008F, 1, 1.5374598e-12F, 0}));

        const Tensor square = counting({2, 2});
        const QString choice = cast("c", "a", "FLOAT", "BOOL") + node("n", "Neg", "b");
        row("Select takes rows", {list({1, 0}), square}, choice + node("y", "Select", "c,b,n"),
            list({0, 1, -2, -3}).reshaped({2, 2}));
        row("SelectV2 takes columns", {list({1, 0}), square}, choice + node("y", "SelectV2", "c,b,n"),
            list({0, -1, 2, -3}).reshaped({2, 2}));
        row("Select takes elements", {list({1, 0}), list({3, 4})}, choice + node("y", "Select", "c,b,n"),
            list({3, -4}));
        const QString truths = cast("c", "a", "FLOAT", "BOOL") + ints("axis", {}, "1");
        row("All", {square}, truths + node("y", "All", "c,axis"), list({0, 1}));
        row("Any", {list({0, 0, 0, 1}).reshaped({2, 2})}, truths + node("y", "Any", "c,axis"), list({0, 1}));
        row("Cumsum", {list({1, 2, 4})},
            ints("axis", {}, "0") + node("y", "Cumsum", "a,axis", attr("reverse", "b: true")), list({7, 6, 4}));

        row("Einsum", {counting({1, 2, 2}), counting({1, 2, 1})}, einsum("bij,bjk->bik"),
            list({1, 3}).reshaped({1, 2, 1}));
        row("Einsum broadcasts", {counting({2, 1, 2}), counting({2})}, einsum("...i,...i->..."),
            list({1, 3}).reshaped({2, 1}));
        row("Einsum of one", {square}, einsum("ii->i", "a"), list({0, 3}));

        const Tensor volume = counting({1, 2, 1, 2, 1});
        const QString same = attr("padding", "s: 'SAME'") + intsAttr("strides", "1,1,1,1,1");
        row("Conv3D", {volume}, floats("w", {2, 1, 1, 1, 2}, "1,2,10,20") + node("y", "Conv3D", "a,w", same),
            list({20, 40, 31, 62, 2, 4, 3, 6}).reshaped({1, 2, 1, 2, 2}));
        row("AvgPool3D", {volume}, node("y", "AvgPool3D", "a", same + intsAttr("ksize", "1,2,1,1,1")),
            list({1, 2, 2, 3}).reshaped(volume.dims()));

        row("dropout at the rate 0", {square}, dropout("0"), square);
        row("backwards from before the axis", {counting({3})},
            ints("from", {1}, "-5") + ints("step", {1}, "-1") +
                node("s", "StridedSlice", "a,from,from,step", attr("end_mask", "i: 1")) + ints("axis", {}, "0") +
                node("y", "ConcatV2", "s,a,axis"),
            counting({3}));
    }

    void computes() {
        QFETCH(Tensors, inputs);
        QFETCH(QString, nodes);
        QFETCH(Tensor, expected);
        for (const bool areConstants : {false, true}) {
            const Document document = open(inputs, nodes, areConstants);
            QCOMPARE(refusalsOf(document), "");
            Tensor result;
            QCOMPARE(errorOf([&] {
                         result = runModel(m_runner, document.working, areConstants ? Tensors() : inputs).at(0);
                     }),
                     "no error");
            QCOMPARE(toText(result.dims()), toText(expected.dims()));
            const Floats got = result.floats();
            const Floats wanted = expected.floats();
            for (size_t i = 0; i < got.size(); ++i)
                QVERIFY2(isClose(got[i], wanted[i]),
                         qPrintable(fill("element %1 is %2, not %3", i, double(got[i]), double(wanted[i]))));
        }
    }

    void refuses_data() {
        QTest::addColumn<QString>("nodes");
        QTest::newRow("random numbers") << dropout("1e-6");
        QTest::newRow("repeats a label") << einsum("ij->iij", "a");
        QTest::newRow("does not fit") << einsum("ij,jk->ik", "a");
    }

    void refuses() {
        QFETCH(QString, nodes);
        VERIFY_MENTIONS(refusalsOf(open({counting({2, 2})}, nodes)), QTest::currentDataTag());
    }
};

QTEST_GUILESS_MAIN(TensorFlowValuesTest)
#include "values_test.moc"
