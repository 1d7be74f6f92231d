// The base of what sits beside the tabs and follows the model that is in front.
#pragma once

#include "ui/session/model_session.h"

#include <QPointer>

namespace opscope {

class SessionPanel : public QWidget {
public:
    /// Null when no model is in front.
    void setSession(ModelSession* session);

protected:
    ModelSession* session() const { return m_session; }

    /// The session, its document or its assessment is another.
    virtual void showModel() = 0;
    virtual void showSelection() = 0;

private:
    QPointer<ModelSession> m_session;
};

} // namespace opscope
