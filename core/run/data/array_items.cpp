#include "base/error.h"
#include "ir/tensor_moves.h"
#include "ops/input_values.h"
#include "run/data/array_file.h"
#include "run/data/array_slicing.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// An array, as a stretch of the items of one input.
struct Stretch {
    size_t firstItem = 0;
    qsizetype file = 0;
    std::optional<std::string> array; ///< Nothing where the input is left at its fallback.
    Dims arrayDims;
    ArraySlicing slicing;
    size_t itemsPerSlice = 1;

    size_t itemCount() const { return slicing.count * itemsPerSlice; }
};

using Stretches = std::vector<Stretch>;

QString quotedNames(const std::vector<std::string>& names) {
    constexpr qsizetype maxNames = 8;
    QStringList quoted;
    for (const std::string& name : names) {
        if (quoted.size() <= maxNames)
            quoted << (quoted.size() < maxNames ? fill("`%1`", name) : QStringLiteral("…"));
    }
    return quoted.join(", ");
}

/// One, or for samples of different shapes `NAME/0`, `NAME/1` and so on. None if the file has nothing for the input.
std::vector<std::string> arraysFor(const ArrayFile& file, const std::vector<DataInput>& inputs, size_t index) {
    if (!file.isArchive()) {
        const auto needsData = [](const DataInput& input) { return !input.fallback; };
        const auto first = std::ranges::find_if(inputs, needsData);
        if (const auto count = std::ranges::count_if(inputs, needsData); count > 1)
            throw Error(Text::tr("%1 is one array, and the model has %2 inputs. Give an .npz file with an array for "
                                 "each, by name."),
                        file.path(), count);
        const bool isFed = first == inputs.end() ? index == 0 : &*first == &inputs[index];
        return isFed ? file.names() : std::vector<std::string>();
    }
    std::vector<std::string> names = inputs[index].names;
    names.push_back("arr_" + std::to_string(index)); // As numpy.savez names what it is given without a name.
    for (const std::string& name : names) {
        if (file.has(name))
            return {name};
        std::vector<std::string> parts;
        while (file.has(name + '/' + std::to_string(parts.size())))
            parts.push_back(name + '/' + std::to_string(parts.size()));
        if (!parts.empty())
            return parts;
    }
    return {};
}

bool needsQuantizing(const DataInput& input, ElementType given) {
    return input.quantParams && isInteger(input.type.element) && isFloating(given);
}

Tensor inTypeOfInput(const DataInput& input, const Tensor& tensor) {
    if (input.type.element == ElementType::Undefined)
        return tensor;
    if (needsQuantizing(input, tensor.type()))
        return quantizedFor(input, tensor);
    // A mask is often saved as booleans, whatever the model takes.
    const bool isMask = tensor.type() == ElementType::Bool && input.type.element != ElementType::Bool;
    const Tensor numbers = isMask ? Tensor::fromBytes(ElementType::UInt8, tensor.dims(), tensor.bytes()) : tensor;
    return fittedValue({input.name(), numbers}, {input.type.element});
}

class ArrayItems final : public ItemSource {
public:
    ArrayItems(DataFiles files, DataInputs inputs, const Progress& progress)
        : m_files(std::move(files)), m_inputs(std::move(inputs)), m_columns(m_inputs.list.size()) {
        for (qsizetype file = 0; file < m_files.paths.size(); ++file) {
            progress.report(Text::tr("Reading the data"), static_cast<double>(file) / m_files.paths.size());
            addFile(file);
        }
        m_firstItems.push_back(count);
        m_open.reset();
        batch = m_inputs.batch;
        requireFullBatches();
        description = fill(Text::tr("Samples from %1: %2."),
                           m_files.folder.isEmpty() ? m_files.paths.front() : m_files.folder, count);
    }

    Tensors item(size_t index) override {
        Tensors values;
        for (Column& column : m_columns)
            values.push_back(valueOf(m_inputs.list[values.size()], column, index));
        return values;
    }

    QString nameOf(size_t index) const override {
        const auto next = std::ranges::upper_bound(m_firstItems, index);
        const QString name = m_files.shortName(next - 1 - m_firstItems.begin());
        return next[0] - next[-1] == 1 ? name : fill("%1[%2]", name, index - next[-1]);
    }

private:
    /// What one input is fed, and where reading it has got to.
    struct Column {
        Stretches stretches;
        const Stretch* current = nullptr;
        std::optional<NpyReader> reader;
        int64_t lastSlice = -1;
        Tensor lastValue;
    };

    const ArrayFile& opened(qsizetype file) {
        if (!m_open || m_open->path() != m_files.paths[file])
            m_open.emplace(m_files.paths[file]);
        return *m_open;
    }

    void noteOnce(const QString& note) {
        if (!notes.contains(note))
            notes << note;
    }

    Stretch stretchOf(qsizetype file, const DataInput& input, const std::string& array, bool isOneSample) {
        const NpyReader reader = opened(file).open(array);
        const QString title = opened(file).title(array);
        if (needsQuantizing(input, reader.type()))
            noteOnce(fill(Text::tr("The numbers for `%1` are quantized with its scale %2 and its zero point %3."),
                          input.name(), input.quantParams->scale, input.quantParams->zeroPoint));
        else if (reader.type() != input.type.element && input.type.element != ElementType::Undefined)
            noteOnce(fill(Text::tr("The numbers for `%1` are converted from %2 to %3, and not scaled."), input.name(),
                          elementName(reader.type()), elementName(input.type.element)));
        const ArraySlicing slicing = slicingOf(reader.dims(), input, isOneSample, title);
        if (slicing.isChannelsFirst)
            noteOnce(fill(Text::tr("The arrays for `%1` are NCHW, and are transposed to its NHWC."), input.name()));
        if (slicing.count == 0)
            throw Error(Text::tr("%1 has the shape %2, so it holds no sample."), title, reader.dims());
        return {0, file, array, reader.dims(), slicing, input.isBatched ? 1 : static_cast<size_t>(m_inputs.batch)};
    }

    /// By input. Their first items count from the start of the file.
    std::vector<Stretches> stretchesIn(qsizetype index) {
        const ArrayFile& file = opened(index);
        std::set<std::string> unused(file.names().begin(), file.names().end());
        std::vector<Stretches> all;
        for (const DataInput& input : m_inputs.list) {
            const std::vector<std::string> arrays = arraysFor(file, m_inputs.list, all.size());
            if (arrays.empty() && !input.fallback)
                throw Error(Text::tr("%1 has no array for the input `%2`. It has %3."), file.path(), input.name(),
                            quotedNames(file.names()));
            Stretches& own = all.emplace_back();
            for (const std::string& array : arrays) {
                const size_t first = own.empty() ? 0 : own.back().firstItem + own.back().itemCount();
                own.push_back(stretchOf(index, input, array, !m_files.folder.isEmpty() || arrays.size() > 1));
                own.back().firstItem = first;
                unused.erase(array);
            }
        }
        if (index == 0 && file.isArchive() && !unused.empty())
            notes << fill(Text::tr("These arrays feed no input: %1."), quotedNames({unused.begin(), unused.end()}));
        return all;
    }

    /// Whether it may be a setting that holds for all samples, and not a slip.
    static bool mayBeShared(const DataInput& input, const Stretches& own) {
        return own.size() == 1 && own[0].slicing.isWhole &&
               (!input.isBatched || input.fallback || (own[0].slicing.count == 1 && own[0].slicing.dims.size() < 2));
    }

    void addFile(qsizetype file) {
        std::vector<Stretches> all = stretchesIn(file);
        const auto itemsOf = [](const Stretches& own) { return own.back().firstItem + own.back().itemCount(); };
        const Stretches* leader = nullptr;
        for (size_t i = 0; i < all.size(); ++i) {
            if (all[i].empty() || mayBeShared(m_inputs.list[i], all[i]))
                continue;
            if (leader && itemsOf(*leader) != itemsOf(all[i]))
                throw Error(Text::tr("The arrays of %1 differ in their number of samples: `%2` has the shape %3, and "
                                     "`%4` has %5."),
                            m_files.paths[file], *leader->front().array, leader->front().arrayDims, *all[i][0].array,
                            all[i][0].arrayDims);
            leader = &all[i];
        }
        const size_t items = leader ? itemsOf(*leader) : m_inputs.batch;
        for (size_t i = 0; i < all.size(); ++i) {
            if (all[i].empty())
                all[i].push_back({.file = file});
            else if (itemsOf(all[i]) < items)
                noteOnce(fill(Text::tr("`%1` is the same for all samples of a file."), m_inputs.list[i].name()));
            for (Stretch& stretch : all[i]) {
                stretch.firstItem += count;
                m_columns[i].stretches.push_back(std::move(stretch));
            }
        }
        m_firstItems.push_back(count);
        count += items;
    }

    /// The first axis may be no batch at all, and then filling it up would make nonsense of the data.
    void requireFullBatches() const {
        const auto input = std::ranges::find_if(m_inputs.list, [](const DataInput& each) {
            return each.isBatched && !each.fallback && each.type.shape->size() > 1;
        });
        if (count % m_inputs.batch == 0 || input == m_inputs.list.end() || input->type.shape->size() >= 4 ||
            (m_inputs.outputsHaveBatch && std::cmp_greater(count, m_inputs.batch)))
            return;
        const Stretch& last = m_columns[input - m_inputs.list.begin()].stretches.back();
        throw Error(Text::tr("%1 has the shape %2, and the input `%3` is %4. The data has %5 rows, which is no "
                             "multiple of %6."),
                    m_files.paths[last.file], last.arrayDims, input->name(), input->type.text(), count, m_inputs.batch);
    }

    Tensor valueOf(const DataInput& input, Column& column, size_t index) {
        const Stretch& stretch = std::ranges::upper_bound(column.stretches, index, {}, &Stretch::firstItem)[-1];
        if (!stretch.array)
            return *input.fallback;
        if (column.current != &stretch) {
            column.current = nullptr;
            if (column.reader.emplace(opened(stretch.file).open(*stretch.array)).dims() != stretch.arrayDims)
                throw Error(Text::tr("%1 has changed since it was opened."), m_files.paths[stretch.file]);
            column.current = &stretch;
            column.lastSlice = -1;
        }
        const auto& [slices, dims, isWhole, isChannelsFirst] = stretch.slicing;
        const int64_t slice = static_cast<int64_t>((index - stretch.firstItem) / stretch.itemsPerSlice) % slices;
        if (slice != column.lastSlice) {
            const Tensor read = column.reader->part(slice * elementCount(dims), dims);
            try {
                column.lastValue =
                    inTypeOfInput(input, isChannelsFirst ? transposed(read, {0, 2, 3, 1}).loaded() : read);
            } catch (const Error& error) {
                throw Error(Text::tr("%1 does not fit the model. %2"), nameOf(index), error.message());
            }
            column.lastSlice = slice;
        }
        return column.lastValue;
    }

    DataFiles m_files;
    DataInputs m_inputs;
    std::vector<Column> m_columns;    ///< By input.
    std::vector<size_t> m_firstItems; ///< By file, and then the count.
    std::optional<ArrayFile> m_open;
};

} // namespace

std::unique_ptr<ItemSource> arrayItems(const DataFiles& files, const DataInputs& inputs, const Progress& progress) {
    return std::make_unique<ArrayItems>(files, inputs, progress);
}

} // namespace opscope
