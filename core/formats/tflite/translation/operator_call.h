// One LiteRT node while it is translated. Its operators descend from TensorFlow's, so most are handed to that
// translation, which also keeps images planar between the operators that want them so.
//
// A value with a grid stays in its stored type. Each operator dequantizes what it reads and quantizes what it gives,
// which is ONNX's QDQ form. Weights stay behind their DequantizeLinear or Cast, and so stay as small as in the file.
#pragma once

#include "formats/tensorflow/translation/images.h"
#include "formats/tflite/dialect.h"

namespace opscope::tflite::translation {

using tf::Settings;
using tf::Values;

/// Whether its whole numbers stand for real ones. A bias does not count: its operator knows its scale.
bool hasGrid(const Value& value);
/// The first opset that can say all the model's grids.
int32_t opsetFor(const Model& model);

/// Whether a transpose moves only axes of size 1.
bool keepsOrder(const Dims& dims, Dims order);

class OperatorCall {
    Node m_asTensorFlow;

public:
    /// `inputs` has noId for one that is left out or that nothing defines.
    OperatorCall(tf::TranslatedGraph& into, const Graph& source, const Node& node, Values inputs, const Origin& origin);

    const Node& node;
    tf::TranslationContext onnx;

    bool has(size_t input) const { return node.input(input) != noId; }
    const Value& declared(size_t input) const;
    const Value& declaredOutput(size_t output = 0) const;
    int64_t option(std::string_view name) const { return node.intOr(name, 0); }

    // The forms of an input. Each refuses the node if there is no such input.

    ValueId stored(size_t input) const;
    ValueId real(size_t input) { return real(input, stored(input)); }
    /// `moved` is the stored input after a reshape or a transpose.
    ValueId real(size_t input, ValueId moved);
    /// All of them, with weights laid out as the images beside them.
    Values realInputs();
    /// Real and planar.
    ValueId image(size_t input);
    /// For an operator that only moves elements: real if the result has the input's grid, else stored.
    ValueId moved(size_t input);
    /// The weights that multiply the input `data`, and the bias that is added to their product; noId without a bias.
    ValueId weights(size_t input, size_t data);
    ValueId bias(size_t input, size_t data, size_t weights);

    /// Transposed, after axes of size 1 were put before its own. Weights are rearranged as they are stored.
    ValueId arranged(ValueId value, const Dims& order);
    /// The planar form of an image if its elements have the same order, and else the value.
    ValueId inFlatOrder(ValueId value);
    /// A float32 constant that is stored as float16 or bfloat16.
    ValueId widened(ValueId constant);
    /// Applies `change` to the planar form if the value has one.
    ValueId inEitherLayout(ValueId value, const std::function<ValueId(ValueId)>& change);

    ValueId elementwise(std::string op, Values inputs, Settings settings = {});
    /// What TensorFlow's operator gives. The settings are made by tf::makeAttribute.
    Values tensorFlow(const char* op, Values inputs, Settings settings = {});
    /// The node's option as a setting of such an operator, by default under the same name.
    Attribute intSetting(const char* name, const char* renamed = nullptr) const;
    Attribute floatSetting(const char* name) const;
    Attribute flagSetting(const char* name) const;

    /// The results with the fused activation applied, and in their stored types.
    Values finish(Values results);

private:
    ValueId dequantized(ValueId value, const Value& grid);
    Node withGrid(const char* op, ValueId value, const Quantization& grid, ElementType type);
    ValueId addUnfolded(Node maker);
    const Node* makerOfWeights(ValueId value) const;
    ValueId activated(ValueId value);

    const Graph& m_source;
    Origin m_origin;
};

} // namespace opscope::tflite::translation
