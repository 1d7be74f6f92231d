// Arrays as data, in the forms that NumPy writes, and generated inputs.
#include "common/environment.h"
#include "common/replace_file.h"
#include "run/npy_file.h"
#include "scratch.h"

#include <QTest>

#include <numeric>

using namespace opscope;
using namespace opscope::testing;

namespace {

Tensor counting(const Dims& dims, float first = 0) {
    Floats numbers(elementCount(dims));
    std::iota(numbers.begin(), numbers.end(), first);
    return Tensor::fromFloats(dims, numbers);
}

/// What this process has read from files.
int64_t bytesRead() {
    return fileContent("/proc/self/io").simplified().split(' ').value(1).toLongLong();
}

} // namespace

class ArraysTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatNumPyWrites() {
        SKIP_WITHOUT_PYTHON();
        const Scratch here;
        here.python(R"(
import zipfile
os.mkdir("forms")
x = np.arange(120).reshape(5, 2, 3, 4)
for kind, a in {"c": x.astype("f4"), "fortran": np.asfortranarray(x, "f4"), "big": x.astype(">f4"), "f8": x.astype("f8"),
                "f2": x.astype("f2"), "i8": np.asfortranarray(x, ">i8"), "batched": x[:, None].astype("u1")}.items():
    np.save(f"forms/{kind}.npy", a)
    np.savez(f"forms/{kind}.npz", labels=np.array(["cat"]), x=a)
    np.savez_compressed(f"forms/{kind}-compressed.npz", a)
zipfile.ZIP64_LIMIT = 16
np.savez("forms/zip64.npz", y=x, x=x)
with open("forms/version2.NPY", "wb") as f:
    np.lib.format.write_array(f, x, version=(2, 0))
)");
        const auto model = here.identity("float[N, 2, 3, 4]");
        const QFileInfoList files = QDir(here.path("forms")).entryInfoList(QDir::Files);
        QCOMPARE(files.size(), 23);
        for (const QFileInfo& file : files) {
            const DataSet data(*model, {file.filePath()});
            QCOMPARE(data.size(), 5U);
            QCOMPARE(data.nameOf(3), file.fileName() + "[3]");
            for (const int index : {0, 1, 4, 4, 2}) {
                const Tensor sample = data.sample(index).at(0);
                QCOMPARE(sample.dims(), (Dims{1, 2, 3, 4}));
                QVERIFY2(sample.bytes() == counting({24}, 24.0F * index).bytes(), qPrintable(file.fileName()));
            }
        }
    }

    void aPassReadsACompressedArrayOnce() {
        SKIP_WITHOUT_PYTHON();
        const Scratch here;
        here.python("r = np.random.default_rng(1)\n"
                    "np.savez_compressed('d.npz', a=r.random((200, 2000), 'f4'), b=r.random((200, 2000), 'f4'))");
        const auto model = here.model("g (float[1, 2000] a, float[1, 2000] b) => (float[1, 2000] y) { y = Add(a, b) }");
        const int64_t size = QFileInfo(here.path("d.npz")).size();
        const int64_t start = bytesRead();
        const DataSet data(*model, {here.path("d.npz")});
        data.sample(0);
        QVERIFY(bytesRead() - start < size / 4);
        for (size_t index = 1; index < data.size(); ++index)
            data.sample(index);
        QVERIFY(bytesRead() - start > size / 2);
        // Going from one array to the other costs a buffer. Starting again each time would read it 100 times.
        QVERIFY(bytesRead() - start < size * 4);
    }

    void readsALargeFortranArrayInBlocks() {
        SKIP_WITHOUT_PYTHON();
        const Scratch here;
        here.python("np.save('d.npy', (np.arange(9000)[:, None] * 1000. + np.arange(500)).astype('f8', order='F'))");
        const DataSet data(*here.identity("double[1, 500]"), {here.path("d.npy")});
        for (const int index : {0, 8387, 8388, 8999})
            QCOMPARE(data.sample(index).at(0).floats(), counting({500}, 1000.0F * index).floats());
    }

    void slicesByTheInput_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<Dims>("array");
        QTest::addColumn<int>("samples");
        QTest::addColumn<Dims>("sample");
        QTest::newRow("one without its batch") << "float[1, 3, 2]" << Dims{3, 2} << 1 << Dims{1, 3, 2};
        QTest::newRow("open sizes") << "float[N, 3, H]" << Dims{4, 3, 7} << 4 << Dims{1, 3, 7};
        QTest::newRow("a fixed batch") << "float[4, 3]" << Dims{8, 3} << 2 << Dims{4, 3};
        QTest::newRow("whole batches") << "float[4, 3]" << Dims{3, 4, 3} << 3 << Dims{4, 3};
        QTest::newRow("a first axis that is time") << "float[frames, 3]" << Dims{9, 3} << 1 << Dims{9, 3};
        QTest::newRow("several of those") << "float[frames, 3]" << Dims{2, 9, 3} << 2 << Dims{9, 3};
        QTest::newRow("vectors") << "float[3]" << Dims{5, 3} << 5 << Dims{3};
        QTest::newRow("scalars") << "float" << Dims{5} << 5 << Dims{};
    }

    void slicesByTheInput() {
        QFETCH(QString, type);
        QFETCH(Dims, array);
        QFETCH(int, samples);
        QFETCH(Dims, sample);
        const Scratch here;
        writeNpy(counting(array), here.path("d.npy"));
        for (const bool keepsBatch : {false, true}) {
            const auto model =
                here.model(fill("g (%1 x) => (%1 y) { y = Identity(x) }", type), {.keepSymbolicBatch = keepsBatch});
            const DataSet data(*model, {here.path("d.npy")});
            QCOMPARE(data.size(), static_cast<size_t>(samples));
            const Tensor last = data.sample(samples - 1).at(0);
            QCOMPARE(last.dims(), sample);
            QCOMPARE(last.floats(), counting(sample, elementCount(array) - elementCount(sample)).floats());
        }
    }

    void fillsUpTheLastBatchOnlyWhereItIsOne() {
        const Scratch here;
        writeNpy(counting({5, 2}), here.path("d.npy"));
        const DataSet data(*here.identity("float[3, 2]"), {here.path("d.npy")});
        QCOMPARE(data.itemsIn(1), 2U);
        QCOMPARE(data.sample(1).at(0).floats(), (Floats{6, 7, 8, 9, 8, 9}));
        QVERIFY(data.notes().join(' ').contains("filled up"));
        const auto mixing = here.model("g (float[3, 2] x) => (float[2, 3] y) { y = Transpose(x) }");
        QVERIFY(errorOf([&] {
                    DataSet(*mixing, {here.path("d.npy")});
                }).contains("[5, 2], and the input `x` is float32[3, 2]"));
    }

    void aFolderMayHoldSamplesOfDifferentLengths() {
        const Scratch here;
        writeNpy(counting({1, 4}), here.path("d/10.npy"));
        writeNpy(counting({7}), here.path("d/9.npy"));
        const DataSet data(*here.identity("int32[N, length]"), {here.path("d")});
        QCOMPARE(data.nameOf(0), "9.npy");
        QCOMPARE(data.sample(0).at(0).dims(), (Dims{1, 7}));
        QCOMPARE(data.sample(1).at(0).type(), ElementType::Int32);
        QCOMPARE(data.sample(1).at(0).ints(), (Dims{0, 1, 2, 3}));
    }

    void feedsSeveralInputsSettingsAndDefaults() {
        SKIP_WITHOUT_PYTHON();
        const Scratch here;
        here.python("x = np.arange(6).reshape(3, 2)\n"
                    "np.savez('plain.npz', mask=x > 2, x=x, rate=8)\n"
                    "np.savez('gain.npz', mask=x > 2, x=x, rate=8, gain=[7, 8, 9])\n"
                    "np.savez('short.npz', mask=x[:1], x=x, rate=8)\n"
                    "np.savez('lacking.npz', input=x, mask=x, rate=8)");
        const auto model =
            here.model(R"(g (float[1, 2] x, int64[1, 2] mask, int64 rate, float gain, optional(float[2]) extra)
            => (float[1, 2] y) <float gain = {2}> { y = Mul(x, gain) })");
        const DataOptions plain{here.path("plain.npz")};
        QCOMPARE(withInputsOfData(model, plain), model);
        const Tensors second = DataSet(*model, plain).sample(1);
        QCOMPARE(second.size(), 4U);
        QCOMPARE(second[0].floats(), (Floats{2, 3}));
        QCOMPARE(second[1].ints(), (Dims{0, 1}));
        QCOMPARE(second[2].ints(), Dims{8});
        QCOMPARE(second[3].type(), ElementType::Undefined);

        const DataOptions withGain{here.path("gain.npz")};
        const auto fed = withInputsOfData(model, withGain);
        QCOMPARE(DataSet(*fed, withGain).sample(1).at(3).floats(), Floats{8});
        QCOMPARE(DataSet(*fed, plain).sample(1).at(3).floats(), Floats{2});
        QVERIFY(errorOf([&] { DataSet(*model, {here.path("short.npz")}); }).contains("[3, 2], and `mask` has [1, 2]"));
        QVERIFY(errorOf([&] {
                    DataSet(*model, {here.path("lacking.npz")});
                }).contains("no array for the input `x`. It has `input`"));
    }

    void quantizesRealNumbersForAQuantizedInput() {
        const Scratch here;
        const auto model = here.model(
            "g (int8[1, 3] x) => (float[1, 3] y) <float s = {0.5}, int8 z = {-3}> { y = DequantizeLinear(x, s, z) }");
        writeNpy(Tensor::fromFloats({2, 3}, Floats{-1, 2.4F, 70, 900, 800, 700}), here.path("d.npy"));
        const DataSet data(*model, {here.path("d.npy")});
        QCOMPARE(data.sample(0).at(0).ints(), (Dims{-5, 2, 127}));
        QVERIFY(errorOf([&] { data.sample(1); }).contains("far outside"));
    }

    void namesWhatDoesNotFit() {
        const Scratch here;
        const auto failure = [&](const char* type, const char* name) {
            return errorOf([&] { DataSet(*here.identity(type), {here.path(name)}).sample(0); });
        };
        writeNpy(counting({1, 3, 4, 5}), here.path("d/a.npy"));
        writeNpy(counting({1, 4, 5, 3}), here.path("d/b.npy"));
        QCOMPARE(failure("float[1, 3, 4, 5]", "d"),
                 here.path("d/b.npy") + " has the shape [1, 4, 5, 3], which does not fit the input `x` of the shape "
                                        "[1, 3, 4, 5]. It has its channels at the other end.");
        writeNpy(counting({2}, 0.5), here.path("half.npy"));
        QCOMPARE(failure("int64[2]", "half.npy"),
                 "half.npy does not fit the model. `x` is int64, which cannot hold the value `0.5`.");
        writeNpy(counting({0, 2}), here.path("none.npy"));
        QVERIFY(failure("float[1, 2]", "none.npy").contains("holds no sample"));
        QVERIFY(failure("float[2]", "absent").startsWith("There is no file or folder"));
        replaceFile(here.path("empty/labels.txt"), "cat");
        QVERIFY(failure("float[2]", "empty").contains("holds no pictures"));
    }

    void noticesDamage() {
        SKIP_WITHOUT_PYTHON();
        const Scratch here;
        here.python("np.savez('d.npz', x=np.ones((4, 500), 'f4'))\n"
                    "np.savez('objects.npz', x=np.array([[1], [1, 2]], object))");
        const auto model = here.identity("float[1, 500]");
        const auto failure = [&](const char* name) {
            return errorOf([&] {
                const DataSet data(*model, {here.path(name)});
                for (size_t index = 0; index < data.size(); ++index)
                    data.sample(index);
            });
        };
        QCOMPARE(failure("d.npz"), "");
        QByteArray bytes = fileContent(here.path("d.npz"));
        replaceFile(here.path("cut.npz"), bytes.left(5000));
        bytes[4000] = 1;
        replaceFile(here.path("changed.npz"), bytes);
        QVERIFY(failure("cut.npz").contains("cut short"));
        QVERIFY(failure("changed.npz").contains("is damaged"));
        QVERIFY(failure("objects.npz").contains("Python objects"));
    }

    void generatesAStateAtTheAssumedBatch() {
        const Scratch here;
        const auto model = here.model(R"(g (float[batch, T] x, float[2, M, 4] state) => (float[2, batch, K] y)
            <int64[3] shape = {2, -1, 100}> { framed = Reshape(x, shape)  y = Concat<axis = 2>(framed, state) })",
                                      {.symbolSizes = {{"T", 200}}});
        QCOMPARE(DataSet(*model, {}).sample(0).at(1).dims(), (Dims{2, 1, 4}));
    }

    void generatesInputsAtSizesThatRun() {
        const Scratch here;
        const auto model = here.model(R"(g (float[N, bands] x, int64[N, T] ids) => (float[N, 2] y, float[N, T] z)
            <int64[2] shape = {80, 2}, float[5] table = {1, 2, 3, 4, 5}> {
                w = ConstantOfShape(shape)  y = MatMul(x, w)  z = Gather(table, ids) })");
        const DataSet data(*model, {.generatedSamples = 3});
        QCOMPARE(data.size(), 3U);
        QVERIFY(data.isGenerated());
        const Tensors sample = data.sample(2);
        QCOMPARE(sample[0].dims(), (Dims{1, 80}));
        QVERIFY(std::ranges::max(sample[1].ints()) < 5);
        QVERIFY(sample[0].bytes() != data.sample(1)[0].bytes());
        QCOMPARE(data.sample(2)[0].bytes(), sample[0].bytes());
    }
};

QTEST_GUILESS_MAIN(ArraysTest)
#include "arrays_test.moc"
