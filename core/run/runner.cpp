#include "run/runner.h"

namespace opscope {

void Runner::load(const Runnable& runnable, SessionOptions options, std::optional<Model> variant) {
    m_runnable = &runnable;
    m_variant = std::move(variant);
    m_worker.m_options = options;
    reload({});
}

void Runner::reload(const Taps& taps) {
    m_isLoaded = m_hasRun = false;
    m_worker.m_taps = taps;
    if (m_variant)
        m_worker.load(*m_variant);
    else
        m_runnable->load(m_worker);
    m_isLoaded = true;
}

Tensors Runner::run(const Tensors& feeds, const Taps& taps) {
    if (!m_isLoaded || !isAlive() || taps != m_worker.m_taps)
        reload(taps);
    m_hasRun = true;
    const Graph& ports = m_runnable->ports();
    WorkerMessage message{WorkerMessage::Kind::Run};
    for (Tensor& feed : m_runnable->fed(feeds))
        message.tensors.push_back({ports.values[ports.inputs.at(message.tensors.size())].name, std::move(feed)});
    for (const ValueId output : ports.outputs)
        message.names.push_back(ports.values[output].name);
    message.names.insert(message.names.end(), taps.begin(), taps.end());
    Tensors results;
    for (NamedTensor& result : m_worker.request(message).tensors)
        results.push_back(std::move(result.tensor));
    return results;
}

void Runner::rewind() {
    if (m_hasRun && m_runnable->isRandom())
        m_isLoaded = false;
}

} // namespace opscope
