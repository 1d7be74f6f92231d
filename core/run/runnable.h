// Something that a Runner can run: a model, or a converted file behind the model's ports.
#pragma once

#include "run/worker.h"

namespace opscope {

/// In the order and the layout of the source model's inputs, or of its outputs.
using Tensors = std::vector<Tensor>;

/// Its functions throw as Worker does.
class Runnable {
public:
    Runnable() = default;
    Runnable(const Runnable&) = delete;
    Runnable& operator=(const Runnable&) = delete;
    virtual ~Runnable() = default;

    /// The same in ONNX operators, with its weights still where they are.
    virtual Model model() const = 0;
    virtual void load(Worker& worker) const { worker.load(model()); }
    /// The graph whose inputs and outputs name what is fed and fetched.
    virtual const Graph& ports() const = 0;
    /// The source's inputs, in the layout and the units of those ports.
    virtual Tensors fed(const Tensors& inputs) const { return inputs; }
    /// One of the results, in the layout and the units of what the source gave.
    virtual Tensor aligned(size_t /*output*/, const Tensor& result, const Tensor& /*expected*/) const { return result; }
    /// Whether ONNX Runtime runs the very model that will be handed on, so that a failure is that model's fault.
    virtual bool isResultItself() const { return false; }
    /// Then a result depends on how many runs there were since the load.
    virtual bool isRandom() const { return false; }
};

} // namespace opscope
