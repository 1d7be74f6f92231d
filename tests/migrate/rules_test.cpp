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
        "train.SummaryWriterCache>summary.FileWriterCache "
        "contrib.factorization.KMeansClustering>contrib.learn.KMeansClustering "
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

void addMoves(std::vector<Example>& examples) {
    const auto add = [&](const QString& name, const QString& newName, const QString& members) {
        for (const char* parent : {"nn.", "python.ops.", "models.rnn."}) {
            examples.emplace_back(parent + name, newName);
            for (const QString& member : members.split(' '))
                examples.emplace_back(parent + name + '.' + member, newName + '.' + member);
        }
    };
    add("rnn_cell", "contrib.rnn",
        "RNNCell BasicRNNCell BasicLSTMCell(4) GRUCell LSTMCell LSTMStateTuple MultiRNNCell DropoutWrapper "
        "EmbeddingWrapper InputProjectionWrapper OutputProjectionWrapper");
    add("seq2seq", "contrib.legacy_seq2seq",
        "rnn_decoder embedding_rnn_decoder attention_decoder embedding_attention_decoder basic_rnn_seq2seq "
        "tied_rnn_seq2seq embedding_rnn_seq2seq embedding_tied_rnn_seq2seq embedding_attention_seq2seq "
        "one2many_rnn_seq2seq sequence_loss(z,y,w) sequence_loss_by_example(z,y,w,True,None) "
        "model_with_buckets(e,d,y,w,b,f)");
    for (const QString name : {"rnn", "bidirectional_rnn", "state_saving_rnn"}) {
        for (const char* parent : {"nn.", "python.ops.rnn."})
            examples.emplace_back(parent + name, "contrib.rnn.static_" + name);
    }
}

void addContribLosses(std::vector<Example>& examples) {
    for (const QString module : {"contrib.", "contrib.slim."}) {
        const auto add = [&](const QString& functions, const QString& before, const QString& after) {
            for (const QString& function : functions.split(' '))
                examples.emplace_back(module + "losses." + function + before, module + "losses." + function + after);
        };
        add("absolute_difference cosine_distance log_loss mean_pairwise_squared_error mean_squared_error",
            "(p, targets=y, weight=w)", "(p, labels=y, weights=w)");
        add("compute_weighted_loss sigmoid_cross_entropy softmax_cross_entropy sparse_softmax_cross_entropy",
            "(p, weight=w)", "(p, weights=w)");
        add("hinge_loss", "(p, target=y)", "(p, labels=y)");
    }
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
        {"nn.weighted_cross_entropy_with_logits(z, labels, 5.0)",
         "nn.weighted_cross_entropy_with_logits(logits=z, targets=labels, pos_weight=5.0)"},
        {"nn.log_poisson_loss(z, targets)", "nn.log_poisson_loss(log_input=z, targets=targets)"},
        {"nn.ctc_loss(z, self.labels, n)", "nn.ctc_loss(inputs=z, labels=self.labels, sequence_length=n)"},
        {"nn.nce_loss(w, b, e, train_labels, 64, n)",
         "nn.nce_loss(weights=w, biases=b, inputs=e, labels=train_labels, num_sampled=64, num_classes=n)"},
        {"nn.sampled_softmax_loss(w, b, e, labels=y, num_sampled=64, num_classes=n)",
         "nn.sampled_softmax_loss(weights=w, biases=b, inputs=e, labels=y, num_sampled=64, num_classes=n)"},
        {"SparseTensor(i, v, shape=s)", "SparseTensor(i, v, dense_shape=s)"},
        {"SparseTensorValue(i, v, shape=s)", "SparseTensorValue(i, v, dense_shape=s)"},
        {"convert_to_tensor(v, d, n)", "convert_to_tensor(v, d, n)"},
        {"convert_to_tensor_or_indexed_slices(v, d, n)", "convert_to_tensor_or_indexed_slices(v, d, n)"},
        {"contrib.rnn.LSTMBlockCell(n, 1.0, True)", "contrib.rnn.LSTMBlockCell(n, 1.0, True)"},
        {"concat_v2(v, d)", "concat(values=v, axis=d)"},
        {"split_v(v, size_splits=s, split_dim=d)", "split(value=v, num_or_size_splits=s, axis=d)"},
        {"train.SyncReplicasOptimizerV2(o, n, t)",
         "train.SyncReplicasOptimizer(opt=o, replicas_to_aggregate=n, total_num_replicas=t)"},
        {"train.SyncReplicasOptimizer(o, n, v, total_num_replicas=t)",
         "train.SyncReplicasOptimizer(opt=o, replicas_to_aggregate=n, variable_averages=v, total_num_replicas=t)"},
        {"nn.depthwise_conv2d(x, f, s, p, 'n')",
         "nn.depthwise_conv2d(input=x, filter=f, strides=s, padding=p, name='n')"},
        {"nn.separable_conv2d(x, d, f, s, p, 'n')",
         "nn.separable_conv2d(input=x, depthwise_filter=d, pointwise_filter=f, strides=s, padding=p, name='n')"},
        {"image.decode_jpeg(c, 3, name='n')", "image.decode_jpeg(c, 3, name='n')"},
        {"TensorArray(d, s, a, c, t, h, f, i, 'n')",
         "TensorArray(dtype=d, size=s, dynamic_size=a, clear_after_read=c, tensor_array_name=t, handle=h, flow=f, "
         "infer_shape=i, name='n')"},
        {"train.ExponentialMovingAverage(d, s, 'n')",
         "train.ExponentialMovingAverage(decay=d, num_updates=s, name='n')"},
        {"train.Scaffold(i, d, f, r, saver=s)", "train.Scaffold(i, d, f, r, saver=s)"},
        {"reverse(x, dims=[True, False, True])", "reverse(x, axis=[0, 2])"},
        {"image.resize_images(x, 24, 32, 1, True)",
         "image.resize_images(x, size=[24, 32], method=1, align_corners=True)"},
        {"zeros_initializer", "zeros_initializer()"},
        {"ones_initializer", "ones_initializer()"}};
    addRenames(examples);
    addMoves(examples);
    addContribLosses(examples);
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
        if (rule.special == migrate::UpgradeRule::Special::Gone) {
            QVERIFY2(migrate::upgradeSource(name, "a.py").changes.at(0).attention.contains("does not offer"),
                     name.c_str());
            continue;
        }
        if (rule.special == migrate::UpgradeRule::Special::Transposed) {
            const auto changes = migrate::upgradeSource(name + "(p, labels=y)", "a.py").changes;
            QVERIFY2(changes.at(0).attention.contains("rows"), name.c_str());
            continue;
        }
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
