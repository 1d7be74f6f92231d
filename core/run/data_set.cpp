#include "run/data_set.h"

#include "edit/edit.h"
#include "ir/tensor_moves.h"
#include "ops/ports.h"
#include "run/data/array_file.h"
#include "run/data/item_source.h"

#include <algorithm>
#include <mutex>

namespace opscope {
namespace {

/// One input of a sample, from those of its items. `names` are theirs, for a message.
Tensor joinedItems(const DataInput& input, const Tensors& parts, const QString& names) {
    const Tensor& first = parts.front();
    const bool isRows = input.isBatched && !first.dims().empty() && first.dims().front() == 1;
    for (const Tensor& part : parts) {
        if (part.dims() != first.dims())
            throw Error(Text::tr("%1 go into one batch, and their shapes for `%2` differ: %3 and %4."), names,
                        input.name(), first.dims(), part.dims());
        if (!isRows && part.identity() != first.identity() && part.bytes() != first.bytes())
            throw Error(Text::tr("%1 go into one batch, and differ in `%2`, of which a batch has one."), names,
                        input.name());
    }
    return isRows ? concatenated(parts, 0).loaded() : first;
}

} // namespace

struct DataSet::Shared {
    DataInputs inputs;
    std::unique_ptr<ItemSource> source;
    std::mutex reading;
};

DataSet::DataSet(const Document& document, const DataOptions& options, const Progress& progress, Runner* runner)
    : m_shared(std::make_shared<Shared>()) {
    auto& [inputs, source, reading] = *m_shared;
    inputs = dataInputsOf(document);
    bool arePictures = false;
    if (options.path.isEmpty()) {
        source = generatedItems(document, inputs, options.generatedSamples, progress, runner);
    } else {
        const DataFiles files = findDataFiles(options.path, progress);
        arePictures = files.arePictures;
        source = arePictures ? pictureItems(files, inputs, options.pictures) : arrayItems(files, inputs, progress);
        m_files = files.paths;
        m_notes = files.notes + source->notes;
    }
    if (!arePictures && options.pictures != Preprocessing())
        m_notes << Text::tr("The data is not pictures, so the options for pictures have no effect.");
    if (itemsIn(size() - 1) < batch())
        m_notes << fill(Text::tr("The model takes %1 samples at a time, so the last batch is filled up with copies."),
                        batch());
}

Tensors DataSet::sample(size_t index) const {
    const std::scoped_lock lock(m_shared->reading);
    if (batch() == 1)
        return m_shared->source->item(index);
    std::vector<Tensors> byInput(m_shared->inputs.list.size());
    Tensors item;
    for (size_t place = 0; place < batch(); ++place) {
        if (place < itemsIn(index))
            item = m_shared->source->item(index * batch() + place);
        for (size_t input = 0; input < item.size(); ++input)
            byInput[input].push_back(item[input]);
    }
    Tensors joined;
    for (const Tensors& parts : byInput)
        joined.push_back(joinedItems(m_shared->inputs.list[joined.size()], parts, nameOf(index)));
    return joined;
}

QString DataSet::nameOf(size_t index) const {
    const size_t first = index * batch();
    const QString name = m_shared->source->nameOf(first);
    return itemsIn(index) == 1 ? name : fill("%1 … %2", name, m_shared->source->nameOf(first + itemsIn(index) - 1));
}

size_t DataSet::itemCount() const {
    return m_shared->source->count;
}

size_t DataSet::batch() const {
    return m_shared->source->batch;
}

QString DataSet::description() const {
    return m_shared->source->description;
}

std::shared_ptr<const Document> withInputsOfData(const std::shared_ptr<const Document>& document,
                                                 const DataOptions& options, const Progress& progress) {
    const std::vector<ValueId> defaulted = defaultedInputs(*document->source);
    if (options.path.isEmpty() || document->options.keepDefaultedInputs || defaulted.empty())
        return document;
    const DataFiles files = findDataFiles(options.path, progress);
    const auto feedsOne = [&](const QString& path) {
        progress.throwIfCancelled();
        const ArrayFile file(path);
        return std::ranges::any_of(defaulted,
                                   [&](ValueId id) { return file.has(document->source->main().values[id].name); });
    };
    if (files.arePictures || std::ranges::none_of(files.paths, feedsOne))
        return document;
    ModelOptions kept = document->options;
    kept.keepDefaultedInputs = true;
    return std::make_shared<const Document>(rewrite::withOptions(*document, kept, progress));
}

} // namespace opscope
