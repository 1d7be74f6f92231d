// The check that tests of the programs make most often.
#pragma once

#include "workspace.h"

#include <QTest>

/// Runs a command in the test's workspace `m_here`, and checks its exit status and that it says these words.
#define EXPECT(command, status, words)                                                                                 \
    do {                                                                                                               \
        const ProgramRun done = m_here.run(command);                                                                   \
        QVERIFY2(done.exitCode == (status) && QByteArray(done.out + done.err).contains(words),                         \
                 QByteArray::number(done.exitCode) + ": " + done.out + done.err);                                      \
    } while (false)
