#include "base/error.h"
#include "ir/diagnostic.h"
#include "run/data/picture_plan.h"

#include <algorithm>

namespace opscope {
namespace {

const DataInput& inputForPictures(const std::vector<DataInput>& inputs) {
    std::vector<const DataInput*> fed;
    QStringList names;
    for (const DataInput& input : inputs) {
        if (!input.fallback) {
            fed.push_back(&input);
            names << fill("`%1`", input.name());
        }
    }
    if (fed.empty())
        throw Error(Text::tr("The model has no input that pictures could feed."));
    if (fed.size() > 1)
        throw Error(Text::tr("Pictures feed one input, and the model has %1. Make the others constants with %2, or "
                             "give an .npz file."),
                    names.mid(0, 8).join(", "), meansText(Means::Value));
    return *fed.front();
}

class PictureItems final : public ItemSource {
public:
    PictureItems(DataFiles files, const DataInputs& inputs, const Preprocessing& options)
        : m_files(std::move(files)), m_inputs(inputs.list),
          m_plan(planPictures(inputForPictures(m_inputs), options, inputs.prefersChannelsLast)) {
        count = m_files.paths.size();
        description = fill(Text::tr("Pictures from %1: %2, %3."),
                           m_files.folder.isEmpty() ? m_files.paths.front() : m_files.folder, count, m_plan.text());
    }

    Tensors item(size_t index) override {
        Tensors values;
        for (const DataInput& input : m_inputs)
            values.push_back(input.fallback ? *input.fallback
                                            : readPicture(m_files.paths[static_cast<qsizetype>(index)], m_plan));
        return values;
    }

    QString nameOf(size_t index) const override { return m_files.shortName(static_cast<qsizetype>(index)); }

private:
    DataFiles m_files;
    std::vector<DataInput> m_inputs;
    PicturePlan m_plan;
};

} // namespace

std::unique_ptr<ItemSource> pictureItems(const DataFiles& files, const DataInputs& inputs,
                                         const Preprocessing& options) {
    auto items = std::make_unique<PictureItems>(files, inputs, options);
    // The first of three axes is no batch.
    const std::optional<std::vector<Dim>>& shape = inputForPictures(inputs.list).type.shape;
    items->batch = shape && shape->size() == 4 ? inputs.batch : 1;
    return items;
}

} // namespace opscope
