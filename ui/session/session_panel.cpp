#include "ui/session/session_panel.h"

namespace opscope {

void SessionPanel::setSession(ModelSession* session) {
    if (m_session)
        m_session->disconnect(this);
    m_session = session;
    if (session) {
        // A new document always brings this signal too.
        connect(session, &ModelSession::assessmentChanged, this, &SessionPanel::showModel);
        connect(session, &ModelSession::observationChanged, this, &SessionPanel::showSelection);
        connect(session, &ModelSession::selectionChanged, this, &SessionPanel::showSelection);
    }
    showModel();
}

} // namespace opscope
