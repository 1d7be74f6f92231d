#include "run/runner.h"

#include <QFile>

namespace opscope {

void Runner::load(const Runnable& runnable, SessionOptions options, std::optional<Model> variant, const Taps& taps) {
    m_runnable = &runnable;
    m_variant = std::move(variant);
    m_worker.m_options = std::move(options);
    reload(taps);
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

WorkerMessage Runner::request(WorkerMessage::Kind kind, const Tensors& feeds, const Taps& taps) {
    if (!m_isLoaded || !isAlive() || taps != m_worker.m_taps)
        reload(taps);
    m_hasRun = true;
    const Graph& ports = m_runnable->ports();
    WorkerMessage message{kind};
    for (size_t input = 0; Tensor& feed : m_runnable->fed(feeds)) {
        const std::string& name = ports.values[ports.inputs.at(input++)].name;
        if (feed.type() != ElementType::Undefined)
            message.tensors.push_back({name, std::move(feed)});
    }
    for (const ValueId output : ports.outputs)
        message.names.push_back(ports.values[output].name);
    message.names.insert(message.names.end(), taps.begin(), taps.end());
    return m_worker.request(message);
}

Tensors Runner::run(const Tensors& feeds, const Taps& taps) {
    Tensors results;
    for (NamedTensor& result : request(WorkerMessage::Kind::Run, feeds, taps).tensors)
        results.push_back(std::move(result.tensor));
    return results;
}

std::vector<ValueSummary> Runner::summarise(const Tensors& feeds, const Taps& taps) {
    return decodeSummaries(request(WorkerMessage::Kind::Summarise, feeds, taps).data);
}

QString Runner::endProfile() {
    return QFile::decodeName(m_worker.request({WorkerMessage::Kind::EndProfile}).data.c_str());
}

void Runner::rewind() {
    if (m_hasRun && m_runnable->isRandom())
        m_isLoaded = false;
}

} // namespace opscope
