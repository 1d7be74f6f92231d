// What each kind of data gives a DataSet: items, such as pictures or the rows of arrays, that make up its samples.
#pragma once

#include "ir/quant_params.h"
#include "run/data_set.h"

namespace opscope {

/// An input of the working graph, as data has to fit it.
struct DataInput {
    std::vector<std::string> names; ///< Its own, and then others by which an array may go.
    ValueType type;                 ///< An open batch is 1 here.
    /// Whether items are joined along its first axis.
    bool isBatched = false;
    /// Whether it is an image of a format that keeps them NHWC, and so may have been NCHW in the model that it came
    /// from.
    bool takesChannelsFirst = false;
    /// What is fed if the data has nothing for it: its default, or for ONNX's optional type a tensor of undefined type.
    std::optional<Tensor> fallback;
    std::optional<QuantParams> quantParams; ///< If it is of integers that stand for real numbers.

    const std::string& name() const { return names.front(); }
};

struct DataInputs {
    std::vector<DataInput> list;
    int64_t batch = 1;
    /// Whether every output has the batch as its first size too, so that the results of filling can be dropped.
    bool outputsHaveBatch = false;
    bool prefersChannelsLast = false;
};

DataInputs dataInputsOf(const Document& document);
/// Real numbers as the steps of a quantized input.
Tensor quantizedFor(const DataInput& input, const Tensor& real);

class ItemSource {
public:
    ItemSource() = default;
    ItemSource(const ItemSource&) = delete;
    ItemSource& operator=(const ItemSource&) = delete;
    virtual ~ItemSource() = default;

    /// A tensor for each input; for a batched one, with a first size of 1. Throws Error.
    virtual Tensors item(size_t index) = 0;
    virtual QString nameOf(size_t index) const = 0;

    size_t count = 0;
    size_t batch = 1; ///< Items to a sample. If it is 1, an item is fed as it is.
    QString description;
    QStringList notes;
};

/// What a path holds: pictures or arrays, in an order that is the same on every machine.
struct DataFiles {
    QString folder; ///< Empty if the path names one file.
    QStringList paths;
    bool arePictures = false;
    QStringList notes;

    /// Below the folder.
    QString shortName(qsizetype index) const;
};

// These throw Error, naming the file, or Cancelled.

DataFiles findDataFiles(const QString& path, const Progress& progress);
std::unique_ptr<ItemSource> pictureItems(const DataFiles& files, const DataInputs& inputs,
                                         const Preprocessing& options);
std::unique_ptr<ItemSource> arrayItems(const DataFiles& files, const DataInputs& inputs, const Progress& progress);
/// Each item is a whole sample.
std::unique_ptr<ItemSource> generatedItems(const Document& document, const DataInputs& inputs, size_t count,
                                           const Progress& progress, Runner* runner);

} // namespace opscope
