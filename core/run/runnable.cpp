#include "run/runnable.h"

namespace opscope {

void Session::load() {
    if (m_isLoaded && m_worker.isAlive())
        return;
    m_isLoaded = false;
    if (m_variant)
        m_worker.load(*m_variant);
    else
        m_runnable.load(m_worker);
    m_isLoaded = true;
    m_hasRun = false;
}

Tensors Session::run(const Tensors& inputs) {
    load();
    m_hasRun = true;
    return m_runnable.run(m_worker, inputs);
}

void Session::rewind() {
    if (m_hasRun && m_runnable.isRandom())
        m_isLoaded = false;
}

} // namespace opscope
