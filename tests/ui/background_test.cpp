// Closing and quitting while work goes on, and a long queue. `./dev asan` runs these under the sanitizers.
#include "base/text.h"
#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "ui/conversions/conversion_queue.h"
#include "window_driver.h"

#include <QAction>
#include <QDialog>
#include <QDir>

#include <malloc.h>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// A chain of nodes in name scopes, long enough for each stage of the work on it to be caught in the middle.
QByteArray chainOf(int nodes) {
    QString text = "chain (float[1, 4] v0) => (float[1, 4] y) {\n";
    for (int index = 0; index < nodes; ++index)
        text += fill("[\"block%1/step%2\"] v%3 = Neg(v%2)\n", index / 20, index, index + 1);
    return (text + fill("y = Sigmoid(v%1) }", nodes)).toUtf8();
}

QStringList entriesOf(const QString& folder) {
    return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::Hidden | QDir::NoDotAndDotDot);
}

/// Always 0 under AddressSanitizer, which reports leaks itself.
int64_t heapInUse() {
    const struct mallinfo2 heap = ::mallinfo2();
    return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

} // namespace

class BackgroundTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;
    QString m_model;

    ConversionQueue& queue() const { return m_user->workspace().conversions(); }

    void startWork(const QString& work) const {
        Workspace& workspace = m_user->workspace();
        if (work == "opening") {
            workspace.open({m_model});
        } else if (work == "upgrading") {
            replaceFile(m_user->path("train.py"),
                        "import tensorflow as tf\n" + QByteArray("y = tf.mul(a, b)\n").repeated(2000));
            workspace.open({m_user->path("train.py")});
        } else if (!m_user->open(m_model)) {
            QFAIL("the model did not open");
        } else if (work == "judging") {
            workspace.setTarget(findTarget(workspace.target().id == "ort-cpu" ? "ort-nnapi" : "ort-cpu"));
        } else if (work == "filling the views") {
            for (int view = 1; view <= std::ssize(workspace.features().views); ++view)
                workspace.page()->showView(view);
        } else if (work == "fixing") {
            m_user->action("Fix…").trigger();
        } else if (work == "exporting") {
            QFile::remove(m_user->path("report.pdf"));
            m_user->answerFileDialog(m_user->path("report.pdf"),
                                     [this] { m_user->action("Export Report…").trigger(); });
        } else {
            workspace.convert({m_model});
        }
    }

private slots:
    void init() {
        m_user = std::make_unique<WindowDriver>();
        m_model = m_user->write("chain.onnx", chainOf(1000));
    }

    void cleanup() { m_user.reset(); }

    void workMayBeLeftAtAnyTime_data() {
        QTest::addColumn<QString>("work");
        QTest::addColumn<bool>("quits");
        for (const char* work :
             {"opening", "judging", "filling the views", "fixing", "exporting", "converting", "upgrading"}) {
            QTest::addRow("closing while %s", work) << work << false;
            QTest::addRow("quitting while %s", work) << work << true;
        }
    }

    void workMayBeLeftAtAnyTime() {
        QFETCH(QString, work);
        QFETCH(bool, quits);
        for (const int milliseconds : {0, 10, 80}) {
            startWork(work);
            if (milliseconds > 0)
                QTest::qWait(milliseconds);
            if (quits) {
                m_user->restart();
                continue;
            }
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
                dialog->reject();
            m_user->workspace().closeCurrent();
            QVERIFY(!m_user->workspace().session());
        }
        EVENTUALLY(m_user->workspace().isSettled()); // A script gets its tab only once it is upgraded.
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        QVERIFY(m_user->session().assessment()->passes());
    }

    void aLongQueueLosesOnlyItsBadFileAndDoesNotGrow() {
        constexpr int files = 200;
        constexpr int bad = 70;
        constexpr int warmedUp = 40;
        // A model of this length takes over 100 KB to convert, and its row in the queue under 1 KB.
        constexpr int64_t maxBytesPerFile = 4096;
        const QByteArray model = fileContent(m_user->write("short.onnx", chainOf(100)));
        QVERIFY(QDir().mkpath(m_user->path("queue")));
        QStringList paths;
        for (int index = 0; index < files; ++index) {
            paths << m_user->path(fill("queue/%1.onnx", index));
            replaceFile(paths.back(), index == bad ? model.first(model.size() / 2) : model);
        }

        m_user->workspace().convert(paths);
        QVERIFY(QTest::qWaitFor([&] { return !queue().item(warmedUp).isPending(); }, 600'000));
        const int64_t heap = heapInUse();
        const qsizetype descriptors = entriesOf("/proc/self/fd").size();
        QVERIFY(QTest::qWaitFor([&] { return !queue().isBusy(); }, 600'000));

        for (int row = 0; row < files; ++row)
            QVERIFY2(queue().item(row).endedWith(FileResult::Outcome::Checked) == (row != bad),
                     qPrintable(queue().item(row).result.message));
        QCOMPARE(entriesOf(m_user->path("queue")).size(), 2 * files - 1);
        QCOMPARE_LE(heapInUse() - heap, (files - warmedUp) * maxBytesPerFile);
        QCOMPARE_LE(entriesOf("/proc/self/fd").size(), descriptors);
    }
};

QTEST_MAIN(BackgroundTest)
#include "background_test.moc"
