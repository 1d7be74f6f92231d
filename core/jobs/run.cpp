#include "jobs/run.h"

#include "base/data_file.h"
#include "base/output_place.h"
#include "formats/formats.h"
#include "ir/traversal.h"
#include "jobs/outputs.h"

#include <QDir>

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope {
namespace {

/// By output, as the user would look for it.
std::vector<std::string> savedNames(const Document& document) {
    const Graph& graph = document.working.main();
    const Graph& source = document.source->main();
    std::map<ValueId, std::string> given;
    for (const std::string& name : document.options.outputs)
        given.emplace(frontendOf(*document.source).findValue(source, name), name);
    std::vector<std::string> names;
    for (const ValueId output : graph.outputs) {
        const Value& value = graph.values[output];
        const bool isOfSource = value.source.value != noId && value.source.graph == mainGraph;
        names.push_back(!isOfSource                          ? value.name
                        : given.contains(value.source.value) ? given.at(value.source.value)
                                                             : source.values[value.source.value].name);
    }
    return names;
}

/// ONNX Runtime would only say that it does not know the operator.
void requireTranslated(const Document& document) {
    if (frontendOf(*document.source).runnable)
        return;
    for (const Node& node : document.working.main().nodes) {
        if (!document.source->format.needsTranslation || node.domain != document.source->format.name ||
            node.origin.empty())
            continue;
        const NodeRef source = node.origin.front();
        throw RunFailure(Text::tr("the %1 `%2` has no translation to ONNX. To run what comes before it, use %3"),
                         node.op, displayName(document.source->graphs[source.graph], document.source->node(source)),
                         meansText(Means::End));
    }
}

/// Puts the outputs of each sample aside, and notes what the user should hear of them.
class OutputCollector {
public:
    OutputCollector(const Document& document, const DataSet& data, const QString& path)
        : m_data(data), m_names(savedNames(document)), m_areChosen(!document.options.outputs.empty()),
          m_writer(spoolFolder(path), path, static_cast<int64_t>(data.batch())) {}

    void add(size_t sample, const Tensors& outputs) {
        std::set<std::string_view> seen;
        for (size_t i = 0; i < m_names.size(); ++i) {
            const std::string& name = m_names[i];
            if (!seen.insert(name).second)
                continue;
            if (outputs[i].type() == ElementType::Undefined) {
                const QString text = fill(Text::tr("`%1` is no tensor of numbers, so it cannot be saved."), name);
                if (m_areChosen || (sample > 0 && !m_skipped.contains(name)))
                    throw Error("%1", text);
                if (m_skipped.insert(name).second)
                    warnings << text;
            } else if (!m_skipped.contains(name)) {
                m_writer.add(name, outputs[i], static_cast<int64_t>(m_data.itemsIn(sample)));
                warnOfNans(name, outputs[i], sample);
            }
        }
        if (m_writer.isEmpty())
            throw Error(Text::tr("The model has no output that is a tensor of numbers."));
    }

    NpzWriter& writer() { return m_writer; }

    QStringList warnings;

private:
    /// Beside the file, since the folder for temporary files is often held in memory.
    static QString spoolFolder(const QString& path) {
        const OutputPlace place(path);
        return place.kind == OutputPlace::Kind::Stream ? QDir::tempPath() : QFileInfo(place.path).path();
    }

    void warnOfNans(const std::string& name, const Tensor& value, size_t sample) {
        if (!isFloating(value.type()) || m_withNans.contains(name) ||
            std::ranges::none_of(value.floats(), [](float number) { return std::isnan(number); }))
            return;
        m_withNans.insert(name);
        warnings << fill(Text::tr("`%1` holds NaNs, first for %2."), name, m_data.nameOf(sample));
    }

    const DataSet& m_data;
    std::vector<std::string> m_names;
    bool m_areChosen;
    NpzWriter m_writer;
    std::set<std::string> m_skipped;
    std::set<std::string> m_withNans;
};

} // namespace

Error runError(const Document& document, const RunFailure& failure, const QString& sample) {
    const QString name = QFileInfo(document.path).fileName();
    return sample.isEmpty() ? Error(Text::tr("Cannot run %1: %2."), name, failure.message())
                            : Error(Text::tr("Cannot run %1 on %2: %3."), name, sample, failure.message());
}

LoadedModel::LoadedModel(const std::shared_ptr<const Document>& opened, const DataOptions& options,
                         const Progress& progress)
    : m_document(withInputsOfData(opened, options, progress)), m_runner(progress) {
    try {
        requireTranslated(*m_document);
        // Data that does not fit is found sooner than a model is loaded.
        if (!options.path.isEmpty())
            m_data.emplace(*m_document, options, progress);
        m_runner.setStage(Text::tr("Loading the model"), 0);
        m_runnable = runnableOf(*m_document);
        m_runner.load(*m_runnable);
        if (!m_data)
            m_data.emplace(*m_document, options, progress, &m_runner);
    } catch (const RunFailure& failure) {
        throw runError(*m_document, failure);
    }
}

SavedRun runToFile(const std::shared_ptr<const Document>& document, const DataOptions& options, const QString& path,
                   const Progress& progress) {
    OutputTransaction output = beginOutput(*document);
    output.expect({path, "npz"});
    LoadedModel model(document, options, progress);
    const DataSet& data = model.data();
    for (const QString& file : data.files())
        output.addInput(file);

    OutputCollector collector(*model.document(), data, path);
    for (size_t sample = 0; sample < data.size(); ++sample) {
        model.runner().setStage(Text::tr("Running"), static_cast<double>(sample) / static_cast<double>(data.size()));
        try {
            collector.add(sample, model.runner().run(data.sample(sample)));
        } catch (const RunFailure& failure) {
            throw runError(*document, failure, data.nameOf(sample));
        }
    }
    // The worker opens the model by its path.
    for (const auto& file : document->source->files) {
        if (file->hasChanged())
            throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), file->path());
    }
    SavedRun saved{data, {}, collector.warnings};
    output.write({path, "npz"}, [&](QFileDevice& file) { saved.arrays = collector.writer().write(file, progress); });
    output.commit();
    return saved;
}

} // namespace opscope
