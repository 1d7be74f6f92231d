// Each rule of the table against an example, and the table against the facts that it was made from.
#include "common/environment.h"
#include "migrate/rules.h"
#include "migrate/upgrade.h"

#include <QTest>

using namespace opscope;

namespace {

using Example = std::pair<QString, QString>;

QString upgraded(const QString& source) {
    return QString::fromStdString(migrate::upgradeSource(source.toStdString(), "a.py").text);
}

void addRenames(std::vector<Example>& examples) {
    const QString pairs =
        "inv>reciprocal mul>multiply neg>negative sub>subtract complex_abs>abs pack>stack unpack>unstack "
        "all_variables>global_variables initialize_all_variables>global_variables_initializer "
        "initialize_variables>variables_initializer initialize_local_variables>local_variables_initializer "
        "GraphKeys.VARIABLES>GraphKeys.GLOBAL_VARIABLES image.per_image_whitening>image.per_image_standardization "
        "train.SummaryWriter>summary.FileWriter merge_summary>summary.merge merge_all_summaries>summary.merge_all";
    for (const QString& pair : pairs.split(' '))
        examples.emplace_back(pair.section('>', 0, 0), pair.section('>', 1));
    const QString batched = "cholesky cholesky_solve fft fft2d fft3d ifft ifft2d ifft3d matrix_band_part "
                            "matrix_determinant matrix_diag matrix_diag_part matrix_inverse matrix_set_diag "
                            "matrix_solve matrix_solve_ls matrix_transpose matrix_triangular_solve self_adjoint_eig "
                            "self_adjoint_eigvals";
    for (const QString& name : batched.split(' '))
        examples.emplace_back("batch_" + name + "(x)", name + "(x)");
}

void addAxisKeywords(std::vector<Example>& examples) {
    const auto add = [&](const QString& keyword, const QString& functions) {
        for (const QString& function : functions.split(' '))
            examples.emplace_back(function + "(x, " + keyword + "=1)", function + "(x, axis=1)");
    };
    add("reduction_indices", "count_nonzero reduce_all reduce_any reduce_join reduce_logsumexp reduce_max reduce_mean "
                             "reduce_min reduce_prod reduce_sum");
    add("dimension", "argmax argmin");
    add("dim", "expand_dims");
    add("squeeze_dims", "squeeze");
    add("reduction_axes", "sparse_reduce_sum sparse_reduce_sum_sparse");
}

/// Both sides lack their "tf.".
std::vector<Example> allExamples() {
    std::vector<Example> examples = {
        {"sparse_concat(concat_dim=1, sp_inputs=s)", "sparse_concat(axis=1, sp_inputs=s)"},
        {"reverse_sequence(x, n, seq_dim=1, batch_dim=0)", "reverse_sequence(x, n, seq_axis=1, batch_axis=0)"},
        {"select(c, t=a, e=b)", "where(c, x=a, y=b)"},
        {"listdiff(a, b, out_idx=t)", "setdiff1d(a, b, index_dtype=t)"},
        {"list_diff(a, b, out_idx=t)", "setdiff1d(a, b, index_dtype=t)"},
        {"scalar_summary(tags='a', values=v)", "summary.scalar(name='a', tensor=v)"},
        {"contrib.deprecated.scalar_summary(tags='a', values=v)", "summary.scalar(name='a', tensor=v)"},
        {"histogram_summary(tag='a', values=v)", "summary.histogram(name='a', values=v)"},
        {"contrib.deprecated.histogram_summary(tag='a', values=v)", "summary.histogram(name='a', values=v)"},
        {"audio_summary(tag='a', tensor=v, sample_rate=8)", "summary.audio(name='a', tensor=v, sample_rate=8)"},
        {"image_summary(tag='a', tensor=v, max_images=2)", "summary.image(name='a', tensor=v, max_outputs=2)"},
        {"concat(1, v, 'n')", "concat(axis=1, values=v, name='n')"},
        {"concat(concat_dim=d, values=v)", "concat(axis=d, values=v)"},
        {"split(1, n, v, 'n')", "split(axis=1, num_or_size_splits=n, value=v, name='n')"},
        {"split(split_dim=d, num_split=n, value=v)", "split(axis=d, num_or_size_splits=n, value=v)"},
        {"sparse_split(d, n, s, 'n')", "sparse_split(axis=d, num_split=n, sp_input=s, name='n')"},
        {"sparse_split(split_dim=d, num_split=n, sp_input=s)", "sparse_split(axis=d, num_split=n, sp_input=s)"},
        {"svd(m, False, full_matrices=True)", "svd(tensor=m, compute_uv=False, full_matrices=True)"},
        {"svd(matrix=m)", "svd(tensor=m)"},
        {"batch_svd(m, False, True, 'n')", "svd(tensor=m, compute_uv=False, full_matrices=True, name='n')"},
        {"batch_matmul(p, q, True, False, 'n')", "matmul(a=p, b=q, adjoint_a=True, adjoint_b=False, name='n')"},
        {"batch_matmul(x=p, y=q, adj_x=i, adj_y=j)", "matmul(a=p, b=q, adjoint_a=i, adjoint_b=j)"},
        {"op_scope([x], n, 'd')", "name_scope(values=[x], name=n, default_name='d')"},
        {"nn.softmax_cross_entropy_with_logits(z, y, -1, n)",
         "nn.softmax_cross_entropy_with_logits(logits=z, labels=y, dim=-1, name=n)"},
        {"nn.sparse_softmax_cross_entropy_with_logits(z, y, n)",
         "nn.sparse_softmax_cross_entropy_with_logits(logits=z, labels=y, name=n)"},
        {"nn.sigmoid_cross_entropy_with_logits(z, y)", "nn.sigmoid_cross_entropy_with_logits(logits=z, labels=y)"},
        {"nn.sigmoid_cross_entropy_with_logits(z, targets=y)",
         "nn.sigmoid_cross_entropy_with_logits(logits=z, labels=y)"},
        {"reverse(x, dims=[True, False, True])", "reverse(x, axis=[0, 2])"},
        {"image.resize_images(x, 24, 32, 1, True)",
         "image.resize_images(x, size=[24, 32], method=1, align_corners=True)"},
        {"zeros_initializer", "zeros_initializer()"},
        {"ones_initializer", "ones_initializer()"}};
    addRenames(examples);
    addAxisKeywords(examples);
    return examples;
}

/// Whether some example of the function has `before` on its old side and `after` on its new one.
bool hasExample(const QString& function, const QString& before = {}, const QString& after = {}) {
    static const std::vector<Example> examples = allExamples();
    return std::ranges::any_of(examples, [&](const Example& each) {
        return "tf." + each.first.section('(', 0, 0) == function && each.first.contains(before) &&
               ("tf." + each.second).contains(after);
    });
}

} // namespace

class RulesTest : public QObject {
    Q_OBJECT

private slots:
    void upgradesTheExample_data();
    void upgradesTheExample();
    void everyRuleHasAnExample();
    void followsTheSharedFacts();
};

void RulesTest::upgradesTheExample_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<QString>("after");
    for (const auto& [before, after] : allExamples())
        QTest::newRow(qPrintable(before)) << "tf." + before << "tf." + after;
}

void RulesTest::upgradesTheExample() {
    QFETCH(QString, before);
    QFETCH(QString, after);
    QCOMPARE(upgraded(before), after);
    QVERIFY(migrate::upgradeSource(after.toStdString(), "a.py").changes.empty());
}

void RulesTest::everyRuleHasAnExample() {
    QVERIFY(!migrate::upgradeRules().empty());
    for (const auto& [name, rule] : migrate::upgradeRules()) {
        const QString function = QString::fromStdString(name);
        QVERIFY2(hasExample(function), name.c_str());
        for (const auto& [keyword, change] : rule.keywords) {
            const QString given = QString::fromStdString(keyword) + '=';
            if (!change.newName.empty()) {
                QVERIFY2(hasExample(function, given), qPrintable(function + ' ' + given));
                continue;
            }
            const auto changes = migrate::upgradeSource((function + '(' + given + "x)").toStdString(), "a.py").changes;
            QVERIFY2(changes.at(0).attention.contains("no counterpart"), name.c_str());
        }
    }
}

void RulesTest::followsTheSharedFacts() {
    SKIP_WITHOUT_SHARED();
    const QString table = testing::fileContent(testing::sharedPath("data/tf1-upgrade-rules.tsv"));
    const QStringList rows = table.split('\n', Qt::SkipEmptyParts).mid(1);
    QVERIFY(rows.size() > 100);
    for (const QString& row : rows) {
        const QStringList cells = row.split('\t');
        const QString& kind = cells[0];
        const QString& function = cells[1];
        bool holds = false;
        if (cells[5] == "wrong")
            holds = kind == "rename" ? upgraded(function) == function : !hasExample(function, {}, "value=");
        else if (kind == "keyword")
            holds = hasExample(function, cells[2] + '=', cells[3] + '=');
        else if (kind == "reorder")
            holds = std::ranges::equal(migrate::findRule(function.toStdString())->oldSignatures.at(0),
                                       cells[3].split(','), {}, &migrate::Parameter::name, &QString::toStdString);
        else
            holds = hasExample(function, {}, kind == "special" ? "[" : cells[3]);
        QVERIFY2(holds, qPrintable(row));
    }
}

QTEST_GUILESS_MAIN(RulesTest)
#include "rules_test.moc"
