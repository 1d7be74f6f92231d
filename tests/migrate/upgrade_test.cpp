// Upgrading the text of a script: names, calls, doubts, and the bytes that must stay.
#include "base/error.h"
#include "migrate/upgrade.h"

#include <QTest>

#include <random>

using namespace opscope;

namespace {

migrate::Upgrade upgraded(const QByteArray& source) {
    return migrate::upgradeSource(source.toStdString(), "a.py");
}

QByteArray upgradedText(const QByteArray& source) {
    return QByteArray::fromStdString(upgraded(source).text);
}

void row(const char* name, const QByteArray& before, const QByteArray& after) {
    QTest::newRow(name) << before << after;
}

void addSources(std::initializer_list<const char*> sources) {
    QTest::addColumn<QByteArray>("source");
    for (const char* source : sources)
        QTest::newRow(QByteArray(source).replace('\n', " / ").constData()) << QByteArray(source);
}

void addNameRows() {
    row("value", "f = tf.mul; map(tf.neg, xs)", "f = tf.multiply; map(tf.negative, xs)");
    row("package", "import os, tensorflow\ntensorflow.mul(a, b)", "import os, tensorflow\ntensorflow.multiply(a, b)");
    row("alias", "import tensorflow as T\nT.sub(a, b)", "import tensorflow as T\nT.subtract(a, b)");
    row("module", "from tensorflow import (nn,\n image as im)\nim.per_image_whitening(x)",
        "from tensorflow import (nn,\n image as im)\nim.per_image_standardization(x)");
    row("another module", "import tensorflow as T\nfrom tensorflow import train\ntrain.SummaryWriter(d)",
        "import tensorflow as T\nfrom tensorflow import train\nT.summary.FileWriter(d)");
    row("function", "from tensorflow import mul, select as pick, concat\npick(c, t=mul(a, b), e=concat(0, v))",
        "from tensorflow import multiply as mul, where as pick, concat\n"
        "pick(c, x=mul(a, b), y=concat(axis=0, values=v))");
    row("star", "from tensorflow import *\nscalar_summary('a', mul(a, b))\ndef neg(x): pass\nneg(1)",
        "from tensorflow import *\nsummary.scalar('a', multiply(a, b))\ndef neg(x): pass\nneg(1)");
    row("assigned module", "keys = tf.GraphKeys\nkeys.VARIABLES", "keys = tf.GraphKeys\nkeys.GLOBAL_VARIABLES");
    row("optional import", "try: import tensorflow as tf\nexcept ImportError: tf = None\ntf.neg(x)",
        "try: import tensorflow as tf\nexcept ImportError: tf = None\ntf.negative(x)");
    row("global import", "def f():\n global T\n import tensorflow as T\nT.neg(x)",
        "def f():\n global T\n import tensorflow as T\nT.negative(x)");
    row("parameter", "def f(tf, g=tf.neg):\n\tif a:\n\t\tpass\n# c\n\ttf.neg(x)\ntf.neg(x)",
        "def f(tf, g=tf.negative):\n\tif a:\n\t\tpass\n# c\n\ttf.neg(x)\ntf.negative(x)");
    row("lambda", "f(lambda tf: tf.neg, tf.neg)", "f(lambda tf: tf.neg, tf.negative)");
    row("comprehension", "[tf.neg for tf in a], tf.neg", "[tf.neg for tf in a], tf.negative");
    row("class", "class A:\n tf = 1\n def f(self): tf.neg(x)", "class A:\n tf = 1\n def f(self): tf.negative(x)");
    row("moved module", "cells = tf.nn.rnn_cell\ncells.GRUCell(4)", "cells = tf.contrib.rnn\ncells.GRUCell(4)");
    row("import of a moved module", "from tensorflow.python.ops import rnn_cell, seq2seq as s\nrnn_cell.GRUCell(4)",
        "from tensorflow.contrib import rnn as rnn_cell, legacy_seq2seq as s\nrnn_cell.GRUCell(4)");
    row("import from a moved module", "from tensorflow.python.ops.rnn_cell import GRUCell\nGRUCell(4)",
        "from tensorflow.contrib.rnn import GRUCell\nGRUCell(4)");
    row("getattr", "getattr(tf, \"mul\")(1, 2); getattr(tf, 'concat')(1, v); getattr(tf.nn.rnn_cell, 'GRUCell')",
        "getattr(tf, \"multiply\")(1, 2); getattr(tf, 'concat')(axis=1, values=v); getattr(tf.contrib.rnn, 'GRUCell')");
    row("split name", "(tf . # c\n  mul)(a, b); tf.\\\n train.SummaryWriter",
        "(tf . # c\n  multiply)(a, b); tf.\\\n summary.FileWriter");
}

void addCallRows() {
    row("nested", "tf.concat(1, [tf.mul(a, b), tf.concat(-1, tf.split(0, 2, x))])",
        "tf.concat(axis=1, values=[tf.multiply(a, b), tf.concat(axis=-1, values=tf.split(axis=0, "
        "num_or_size_splits=2, value=x))])");
    row("lines", "tf.concat(\n  1,  # axis\n  xs,\n)", "tf.concat(\n  axis=1,  # axis\n  values=xs,\n)");
    row("told by the list", "tf.concat(d, [a] + b, 'c')", "tf.concat(axis=d, values=[a] + b, name='c')");
    row("told by len", "tf.concat(len(s) - 1, xs)", "tf.concat(axis=len(s) - 1, values=xs)");
    row("told by a keyword", "tf.concat(d, values=xs)", "tf.concat(axis=d, values=xs)");
    row("nothing else to unpack", "tf.concat(1, xs, **kw)", "tf.concat(axis=1, values=xs, **kw)");
    row("comparison", "tf.select(t == e, t = a, e = b)", "tf.where(t == e, x = a, y = b)");
    row("commas of a lambda", "tf.select(lambda a, t=1: a, t=a, e=b)", "tf.where(lambda a, t=1: a, x=a, y=b)");
    row("walrus", "tf.concat(0, v := f())", "tf.concat(axis=0, values=(v := f()))");
    row("inner keyword", "tf.argmax(f(dimension=1), dimension=2)", "tf.argmax(f(dimension=1), axis=2)");
    row("unpacked", "tf.mul(*a); tf.squeeze(*a, squeeze_dims=d)", "tf.multiply(*a); tf.squeeze(*a, axis=d)");
    row("two matrices", "tf.batch_matmul(p, q)", "tf.matmul(p, q)");
    row("name in 0.10", "tf.nn.softmax_cross_entropy_with_logits(z, y, 'n')",
        "tf.nn.softmax_cross_entropy_with_logits(logits=z, labels=y, name='n')");
    row("mask", "tf.reverse(x, [False, True, False, True, False, False])", "tf.reverse(x, [1, 3])");
    row("mask tuple", "tf.reverse(x, (False, True), 'n')", "tf.reverse(x, [1], 'n')");
    row("mask of nothing", "tf.reverse(x, dims=[False, False])", "tf.reverse(x, axis=[])");
    row("mask comments", "tf.reverse(x, [False,# a\n True, # b\n])", "tf.reverse(x, [# a\n 1, # b\n])");
    row("size by names", "tf.image.resize_images(x, h, w)", "tf.image.resize_images(x, size=[h, w])");
    row("square size", "tf.image.resize_images(x, n, n)", "tf.image.resize_images(x, size=[n, n])");
    row("size keywords", "tf.image.resize_images(x, new_height=a,\n new_width = b)",
        "tf.image.resize_images(x, size=[a,\n b])");
    row("width first", "tf.image.resize_images(x, new_width=tf.neg(b), new_height=a)",
        "tf.image.resize_images(x, size=[a, tf.negative(b)])");
    row("width last", "tf.image.resize_images(x, a, method=1, new_width=b)",
        "tf.image.resize_images(x, size=[a, b], method=1)");
}

void addByteRows() {
    row("empty", "", "");
    row("BOM and CRLF", "\xEF\xBB\xBFtf.neg(x)\r\n\r\n\ty = \\\r\n tf.neg \t\r\n",
        "\xEF\xBB\xBFtf.negative(x)\r\n\r\n\ty = \\\r\n tf.negative \t\r\n");
    row("CR", "# c\rtf.neg(x)\r\f", "# c\rtf.negative(x)\r\f");
    row("Latin-1", "tf.neg('\xE9') # \xFF\xFE", "tf.negative('\xE9') # \xFF\xFE");
    row("Python 2", "print >>f, ur'\\'', `tf.neg(0777L)` <> 1.", "print >>f, ur'\\'', `tf.negative(0777L)` <> 1.");
    row("after strings", "'''a'\n(''' + \"\\\\\" + '' + tf.neg(x)", "'''a'\n(''' + \"\\\\\" + '' + tf.negative(x)");
}

} // namespace

class UpgradeTest : public QObject {
    Q_OBJECT

private slots:
    void rewrites_data();
    void rewrites();
    void leavesAlone_data();
    void leavesAlone();
    void flags_data();
    void flags();
    void reportsEachChangeAtItsLine();
    void keepsAnImportWhoseUseIsInDoubt();
    void refuses_data();
    void refuses();
    void upgradingTwiceEqualsUpgradingOnce();
};

void UpgradeTest::rewrites_data() {
    QTest::addColumn<QByteArray>("before");
    QTest::addColumn<QByteArray>("after");
    addNameRows();
    addCallRows();
    addByteRows();
}

void UpgradeTest::rewrites() {
    QFETCH(QByteArray, before);
    QFETCH(QByteArray, after);
    QCOMPARE(upgradedText(before), after);
    QVERIFY(std::ranges::none_of(upgraded(before).changes, &Change::needsPerson));
    QVERIFY(upgraded(after).changes.empty());
}

void UpgradeTest::leavesAlone_data() {
    addSources({"'tf.mul(a)' \"\"\"\ntf.mul\"\"\" rb'tf.mul' # tf.mul",
                "self.tf.mul(a); mytf.mul(a); tf.multi(a); tf.nn.mul(a); tf.mul_(a); mul(a); f().tf.mul",
                "import transformations as tf\ntf.inv(m)",
                "import tf\ntf.inv(m)",
                "for a, tf in files: tf.pack()",
                "with open(p) as tf: tf.split(1, 2, x)",
                "def f():\n tf = g()\n tf.pack()",
                "from tensorflow import concat\nf(concat=1)",
                "tf.concat([a, b], 1); tf.concat(xs, 1); tf.concat([a, b], d); tf.concat(xs, axis=d)",
                "tf.split(x, 2, 1); tf.split(x, n); tf.split(x, [1, 2], d); tf.split(x, n, axis=d)",
                "tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=z)",
                "tf.svd(x); tf.svd(x, compute_uv=False)",
                "tf.nn.nce_loss(w, b, labels, e, 64, n); tf.nn.log_poisson_loss(targets, z)",
                "tf.contrib.metrics.confusion_matrix(predictions, labels)",
                "isinstance(x, tf.TensorArray); getattr(tf, 'add'); getattr(np, 'mul'); tf.nn.dynamic_rnn(c, x)",
                "tf.reverse(x, [0, i]); tf.reverse(x, [-1]); tf.reverse(x, axis=a)",
                "tf.image.resize_images(x, [1, 2], 1); tf.image.resize_images(x, s)",
                "tf.image.resize_images(x, s, tf.image.ResizeMethod.AREA); tf.image.resize_images(x, s, m, True)",
                "tf.image.resize_images(x, s, preserve_aspect_ratio=True)",
                "tf.zeros_initializer(); tf.ones_initializer(tf.int32); tf.ones_initializer(dtype=d)",
                "f = tf.reduce_sum; tf.reduce_sum(x, 1, keepdims=True, **kw)"});
}

void UpgradeTest::leavesAlone() {
    QFETCH(QByteArray, source);
    QCOMPARE(upgradedText(source), source);
    QVERIFY(upgraded(source).changes.empty());
}

void UpgradeTest::flags_data() {
    addSources({"tf.concat(a, b)",
                "tf.concat(*args)",
                "tf.concat(**kw)",
                "tf.concat(1, xs, 'n', extra)",
                "tf.concat(1, , xs)",
                "tf.split(a, 2, b)",
                "tf.svd(x, False)",
                "tf.nn.ctc_loss(a, b, n)",
                "tf.nn.nce_loss(w, b, target, context, 64, n)",
                "tf.nn.log_poisson_loss(log_labels, labels)",
                "tf.nn.seq2seq.sequence_loss(z, y, w, softmax_loss_function=f)",
                "tf.contrib.metrics.confusion_matrix(predictions=p, labels=y)",
                "tf.nn.rnn_cell._linear(x, 4, True)",
                "getattr(tf, 'scalar_summary')",
                "from tensorflow.models.rnn.ptb import reader",
                "from tensorflow.python.ops import math_ops, rnn_cell",
                "tf.batch_svd(*args)",
                "tf.select(c, **kw)",
                "f = tf.concat",
                "f = tf.select",
                "print(f'{tf.mul(a, b)}')",
                "eval('tf.sub(a, b)')",
                "f = tf.batch_matmul",
                "tf.pack = my_pack",
                "tf.reduce_sum(x, axis=1, reduction_indices=2)",
                "tf.nn.softmax_cross_entropy_with_logits(z, y, third)",
                "tf.scalar_summary('a', v, name='n')",
                "tf.scalar_summary('a', v, None, 'n')",
                "tf.scalar_summary(['a', 'b'], v)",
                "tf.reverse(x, mask)",
                "tf.reverse(x, dims=mask)",
                "tf.reverse(x, [False] * 3 + [True])",
                "tf.reverse(x, [flip, True])",
                "tf.reverse(x, [True, False][::-1])",
                "tf.image.resize_images(x, a, b)",
                "tf.image.resize_images(x, 8, **kw)",
                "tf.zeros_initializer([2, 3])",
                "from tensorflow import scalar_summary",
                "from tensorflow import train\ntrain.SummaryWriter(d)",
                "from common import tf\ntf.neg(x)",
                "import tensorflow as tf\ntf = other()\ntf.neg(x)",
                "from tensorflow import *\nfrom numpy import *\nselect(c, a, b)"});
}

void UpgradeTest::flags() {
    QFETCH(QByteArray, source);
    QCOMPARE(upgradedText(source), source);
    const std::vector<Change> changes = upgraded(source).changes;
    QCOMPARE(changes.size(), 1U);
    QVERIFY(changes[0].needsPerson());
    QVERIFY(changes[0].after.isEmpty());
    QCOMPARE(changes[0].where, "a.py:" + QString::number(source.count('\n') + 1));
}

void UpgradeTest::reportsEachChangeAtItsLine() {
    QStringList lines;
    for (const Change& each : upgraded("'''\r\n'''\r\ntf.batch_svd(\r\ntf.neg(x), False)\rtf.argmax(x, 1)").changes)
        lines << QStringList{each.where, each.rule, each.before, each.after}.join('|');
    QCOMPARE(lines, QStringList({"a.py:3|rename, reorder|tf.batch_svd(\r\ntf.neg(x), False)|"
                                 "tf.svd(\r\ntensor=tf.negative(x), compute_uv=False)",
                                 "a.py:4|rename|tf.neg(x)|tf.negative(x)"}));
}

void UpgradeTest::keepsAnImportWhoseUseIsInDoubt() {
    const QByteArray source = "from tensorflow import batch_svd\nbatch_svd(*args)";
    QCOMPARE(upgradedText(source), source);
    QCOMPARE(std::ranges::count_if(upgraded(source).changes, &Change::needsPerson), 2);
}

void UpgradeTest::refuses_data() {
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("message");
    row("open", "a\nf(x,\n y", "The `(` on line 2 is never closed.");
    row("closed", "a\n]", "The `]` on line 2 closes nothing.");
    row("crossed", "(\n}", "The `}` on line 2 does not match the `(` on line 1.");
    row("string", "a\n'b\n'", "The string on line 2 is never closed.");
    row("long string", "'''b\n\\", "The string on line 1 is never closed.");
    row("UTF-16", QByteArray("\xFF\xFEt\0f\0", 6), "UTF-16");
    row("brackets", QByteArray("tf.neg(").repeated(100'000), "nested more than 200 deep");
    row("lambdas", QByteArray("lambda: ").repeated(10'000), "nested more than 200 deep");
}

void UpgradeTest::refuses() {
    QFETCH(QByteArray, source);
    QFETCH(QByteArray, message);
    try {
        upgraded(source);
        QFAIL("it was accepted");
    } catch (const Error& error) {
        QVERIFY2(error.message().contains(message), error.what());
    }
}

void UpgradeTest::upgradingTwiceEqualsUpgradingOnce() {
    const QByteArrayList functions =
        QByteArray(
            "concat split reverse image.resize_images batch_svd svd batch_matmul select op_scope argmax "
            "scalar_summary zeros_initializer nn.sigmoid_cross_entropy_with_logits mul nn.log_poisson_loss concat_v2 "
            "split_v nn.rnn")
            .split(' ');
    const QByteArrayList values = QByteArray("x|w|labels|1|32|'n'|True|[a, b]|[False, True]|(True,)|tf.neg").split('|');
    const QByteArrayList keywords =
        QByteArray("axis= values= concat_dim= dims= new_height= new_width= name= x= t= dimension= **").split(' ');
    const QByteArrayList commas = {",", ", ", ", # c\r\n\t"};
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the same scripts every time.
    const auto any = [&](const QByteArrayList& list) { return list[random() % list.size()]; };
    QByteArray inner = "x";
    int changed = 0;
    for (int round = 0; round < 5000; ++round) {
        QByteArrayList arguments;
        const auto positional = random() % 4;
        for (auto count = positional + random() % 3; arguments.size() < qsizetype(count);)
            arguments << (arguments.size() < qsizetype(positional) ? "" : any(keywords)) +
                             (random() % 6 == 0 ? inner : any(values));
        const QByteArray source = "tf." + any(functions) + '(' + arguments.join(any(commas)) + ')';
        const QByteArray once = upgradedText(source);
        QCOMPARE(upgradedText(once), once);
        QCOMPARE(once.count("# c\r\n\t"), source.count("# c\r\n\t"));
        changed += once != source ? 1 : 0;
        inner = source.size() < 200 ? source : "x";
    }
    QVERIFY(changed > 1000);
}

QTEST_GUILESS_MAIN(UpgradeTest)
#include "upgrade_test.moc"
