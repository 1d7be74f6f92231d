// Sizes, pads and cells are those that ONNX Runtime gives for the same nodes.
#include "base/text.h"
#include "documents.h"
#include "ops/readers/pad.h"
#include "ops/readers/reduce.h"
#include "ops/readers/resize.h"
#include "ops/readers/window.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class ReadersTest : public QObject {
    Q_OBJECT

    /// The node may read the image `x`, the image `open` of open height, the weights `w` and the computed lists `n`,
    /// `f`.
    static void row(const char* name, int opset, const char* constants, const char* node, const char* expected) {
        QTest::newRow(name) << opset
                            << fill(
                                   "g (float[1,1,5,6] x, float[1,1,H,6] open, float[1,1,3,2] w, int64[4] n, float[4] f)"
                                   " => (y) <%1> { y = %2 }",
                                   constants, node)
                            << expected;
    }

    /// Compares what `describe` says of the row's node, or else the message of its Error.
    static void check(const std::function<QString(const NodeView&)>& describe) {
        QFETCH(int, opset);
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const Document document = documentOf(text, {}, opset);
        const Graph& graph = document.working.main();
        QString found;
        try {
            found = describe({graph, graph.nodes.back()});
        } catch (const Error& error) {
            found = error.message();
        }
        QCOMPARE(found, expected);
    }

    static void addColumns() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
    }

private slots:
    void window_data() {
        addColumns();
        row("the kernel of the weights", 18, "", "Conv (x, w)", "[3, 5] [0, 0, 0, 0]");
        row("same upper", 18, "", R"(Conv <auto_pad="SAME_UPPER"> (x, w))", "[5, 6] [1, 0, 1, 1]");
        row("same lower", 18, "", R"(Conv <auto_pad="SAME_LOWER"> (x, w))", "[5, 6] [1, 1, 1, 0]");
        row("same, open", 18, "", R"(Conv <auto_pad="SAME_UPPER"> (open, w))", "[-1, 6] [0, 0, 0, 1]");
        row("same, one cell left out", 18, "", R"(Conv <auto_pad="SAME_UPPER", strides=[1,3]> (x, w))",
            "[5, 2] [1, 0, 1, 0]");
        row("same, two cells left out", 18, "",
            R"(MaxPool <auto_pad="SAME_UPPER", kernel_shape=[3,2], strides=[5,1]> (x))", "[1, 6] [0, 0, 0, 1] crops");
        row("same lower, two cells left out", 18, "",
            R"(MaxPool <auto_pad="SAME_LOWER", kernel_shape=[3,2], strides=[5,1]> (x))", "[1, 6] [0, 1, 0, 0]");
        row("valid overrides pads", 18, "", R"(MaxPool <auto_pad="VALID", kernel_shape=[2,2], pads=[1,1,1,1]> (x))",
            "[4, 5] [0, 0, 0, 0]");
        row("an empty auto_pad", 7, "", R"(Conv <auto_pad="", pads=[1,0,0,1]> (x, w))", "[4, 6] [1, 0, 0, 1]");
        row("no window starts in the padding", 18, "",
            "MaxPool <kernel_shape=[2,3], strides=[2,2], pads=[1,0,1,0], ceil_mode=1> (x)", "[3, 3] [1, 0, 1, 0]");
        row("a pool overhangs", 18, "", "MaxPool <kernel_shape=[6,1], strides=[2,1]> (x)", "[1, 6] [0, 0, 0, 0]");
        row("an old average", 18, "", "AveragePool <kernel_shape=[2,2], count_include_pad=1> (x)",
            "[4, 5] [0, 0, 0, 0] counts overhang");
        row("a new average", 19, "", "AveragePool <kernel_shape=[2,2], count_include_pad=1> (x)",
            "[4, 5] [0, 0, 0, 0]");
        row("transposed", 18, "", "ConvTranspose <strides=[2,2], pads=[1,0,0,1], output_padding=[1,0]> (x, w)",
            "[11, 11] [1, 0, 0, 1]");
        row("transposed, same", 18, "", R"(ConvTranspose <strides=[2,2], auto_pad="SAME_UPPER"> (x, w))",
            "[10, 12] [0, 0, 1, 0]");
        row("transposed to a shape", 18, "", "ConvTranspose <strides=[2,2], output_shape=[10,9]> (x, w)",
            "[10, 9] [1, 2, 0, 1]");
        row("a shape with batch and channels", 18, "", "ConvTranspose <strides=[2,2], output_shape=[1,1,10,9]> (x, w)",
            "[10, 9] [1, 2, 0, 1]");
        row("a convolution does not overhang", 18, "", "Conv <dilations=[3,1], strides=[3,1]> (x, w)",
            "A window of 7 does not fit into axis 2, which has the size 5 with its padding.");
        row("too few strides", 18, "", "Conv <strides=[2]> (x, w)",
            "The attribute `strides` is [2], but this input calls for 2 numbers.");
        row("an undefined auto_pad", 18, "", R"(Conv <auto_pad="SAME"> (x, w))",
            "The attribute `auto_pad` is `SAME`, which ONNX does not define.");
    }

    void window() {
        check([](const NodeView& view) {
            const WindowGeometry window = readWindow(view);
            return fill("%1 %2%3%4", window.each(&SweptAxis::count), window.pads(),
                        window.cropsToSame() ? " crops" : "", window.countsOverhang ? " counts overhang" : "");
        });
    }

    void pad_data() {
        addColumns();
        const char* around = "[0, 0, 1, 2, 0, 0, 3, 4] like a convolution";
        const char* other = "[0, 0, 1, 2, 0, 0, 3, 4]";
        const char* pads = "int64[8] p = {0,0,1,2,0,0,3,4}, float one = {1}, float zero = {0}";
        row("opset 1", 1, "", "Pad <paddings=[0,0,1,2,0,0,3,4]> (x)", around);
        row("opset 2", 2, "", "Pad <pads=[0,0,1,2,0,0,3,4]> (x)", around);
        row("opset 11", 11, pads, "Pad (x, p, zero)", around);
        row("opset 18", 18, "int64[4] p = {2,1,4,3}, int64[2] a = {-1,2}", "Pad (x, p, , a)", around);
        row("ones by attribute", 2, "", "Pad <pads=[0,0,1,2,0,0,3,4], value=1.0> (x)", other);
        row("ones by input", 11, pads, "Pad (x, p, one)", other);
        row("a computed value", 11, pads, "Pad (x, p, f)", other);
        row("edge", 11, pads, R"(Pad <mode="edge"> (x, p))", other);
        row("channels", 2, "", "Pad <pads=[0,1,0,0,0,0,0,0]> (x)", "[0, 1, 0, 0, 0, 0, 0, 0]");
        row("a crop", 2, "", "Pad <pads=[0,0,-1,0,0,0,0,0]> (x)", "[0, 0, -1, 0, 0, 0, 0, 0]");
        row("computed pads", 18, "", "Pad (x, n)", "`pads` is not constant.");
        row("too few pads", 2, "", "Pad <pads=[1,1]> (x)", "Its `pads` do not fit 4 axes.");
        row("an axis twice", 18, "int64[4] p = {1,1,1,1}, int64[2] a = {3,-1}", "Pad (x, p, , a)",
            "It names axis 3 twice.");
    }

    void pad() {
        check([](const NodeView& view) {
            const Padding padding = readPad(view);
            return fill("%1%2", padding.pads(), padding.onlyAddsZerosAroundImage() ? " like a convolution" : "");
        });
    }

    void paddedSources() {
        const auto sources = [](PadMode mode) {
            Dims all;
            for (int64_t position = -2; position < 5; ++position)
                all.push_back(Padding{mode}.source(position, 3));
            return all;
        };
        QCOMPARE(sources(PadMode::Constant), (Dims{-1, -1, 0, 1, 2, -1, -1}));
        QCOMPARE(sources(PadMode::Edge), (Dims{0, 0, 0, 1, 2, 2, 2}));
        QCOMPARE(sources(PadMode::Reflect), (Dims{2, 1, 0, 1, 2, 1, 0}));
        QCOMPARE(sources(PadMode::Wrap), (Dims{1, 2, 0, 1, 2, 0, 1}));
    }

    void reduce_data() {
        addColumns();
        row("attribute", 11, "", "ReduceMean <axes=[-1,1], keepdims=0> (x)", "[3, 1]");
        row("input", 18, "int64[2] a = {-1,1}", "ReduceMean <keepdims=0> (x, a)", "[3, 1]");
        row("all", 18, "", "ReduceMean (x)", "[0, 1, 2, 3] kept");
        row("none", 18, "", "ReduceMean <noop_with_empty_axes=1> (x)", "[] kept");
        row("an axis twice", 11, "", "ReduceMean <axes=[3,-1]> (x)", "[3] kept");
        row("computed", 18, "", "ReduceMean (x, n)", "`axes` is not constant.");
        row("out of range", 11, "", "ReduceMean <axes=[4]> (x)", "There is no axis 4 in a tensor of rank 4.");
    }

    void reduce() {
        check([](const NodeView& view) {
            const ReducedAxes reduced = readReduce(view);
            return fill("%1%2", reduced.axes, reduced.keepsDims ? " kept" : "");
        });
    }

    /// The new sizes, and the cells that the last named axis takes.
    void resize_data() {
        addColumns();
        const char* grown = "[1, 1, 10, 9] [0, 0, 1, 2, 2, 3, 4, 4, 5]";
        const char* scales = "float[4] s = {1,1,2,1.5}";
        row("opset 1", 1, "", "Upsample <height_scale=2.0, width_scale=1.5> (x)", grown);
        row("opset 7", 7, "", "Upsample <scales=[1.0,1.0,2.0,1.5]> (x)", grown);
        row("opset 9", 9, scales, "Upsample (x, s)", grown);
        row("opset 10", 10, scales, "Resize (x, s)", grown);
        row("opset 13", 13, scales,
            R"(Resize <coordinate_transformation_mode="asymmetric", nearest_mode="floor"> (x, , s))", grown);
        row("opset 10 shrinks", 10, "float[4] s = {1,1,1,0.75}", "Resize (x, s)", "[1, 1, 5, 4] [0, 2, 3, 4]");
        row("an open size", 13, "float[4] s = {1,1,2,0.5}", "Resize (open, , s)", "[1, 1, -1, 3] [0, 2, 4]");
        row("sizes of some axes", 18, "int64[1] s = {3}", "Resize <axes=[-1]> (x, , , s)", "[3] [0, 2, 4]");
        row("the aspect ratio", 18, "int64[2] s = {10,3}",
            R"(Resize <axes=[2,3], keep_aspect_ratio_policy="not_larger"> (x, , , s))", "[3, 3] [0, 2, 4]");
        row("computed scales", 13, "", "Resize (x, , f)", "`scales` is not constant.");
        row("computed sizes", 13, "", "Resize (x, , , n)", "`sizes` is not constant.");
        row("an undefined rounding", 13, scales, R"(Resize <nearest_mode="up"> (x, , s))",
            "The attribute `nearest_mode` is `up`, which ONNX does not define.");
    }

    void resize() {
        check([](const NodeView& view) {
            const auto [modes, axes] = readResize(view);
            Dims sizes;
            Dims cells;
            for (const ResizedAxis& axis : axes)
                sizes.push_back(axis.newSize);
            for (int64_t output = 0; output < axes.back().newSize; ++output)
                cells.push_back(
                    static_cast<int64_t>(modes.nearestCell(axes.back(), modes.source(axes.back(), output))));
            return fill("%1 %2", sizes, cells);
        });
    }
};

QTEST_GUILESS_MAIN(ReadersTest)
#include "readers_test.moc"
