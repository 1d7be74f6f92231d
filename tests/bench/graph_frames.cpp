// Measures the graph view on one model, fully expanded, and prints a line of JSON for each measurement.
// graph_frames.py runs it.
#include "formats/known_targets.h"
#include "jobs/open.h"
#include "targets/assessment.h"
#include "ui/graph/graph_canvas.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QThread>
#include <QWheelEvent>

#include <algorithm>
#include <cstdio>
#include <ctime>

using namespace opscope;

namespace {

constexpr int framesPerZoom = 60;

void print(const QJsonObject& measurement) {
    std::puts(QJsonDocument(measurement).toJson(QJsonDocument::Compact).constData());
}

/// Milliseconds on the clock, and of this thread's processor time.
struct Duration {
    double wall = 0;
    double cpu = 0;
};

double threadMilliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

Duration timed(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    const double before = threadMilliseconds();
    work();
    return {timer.nsecsElapsed() / 1e6, threadMilliseconds() - before};
}

/// The longest that the GUI thread is held up from a command until the view has settled.
void measureStall(const GraphView& view, const char* name, const std::function<void()>& command) {
    QElapsedTimer whole;
    whole.start();
    Duration longest = timed(command);
    do {
        const Duration turn = timed([] { QCoreApplication::processEvents(); });
        longest = {std::max(longest.wall, turn.wall), std::max(longest.cpu, turn.cpu)};
        QThread::msleep(1);
    } while (!view.isSettled());
    print({{"command", name}, {"stall", longest.wall}, {"stall_cpu", longest.cpu}, {"settled", whole.elapsed()}});
}

/// Each frame is a turn of the wheel, handled and painted. No two frames of a zooming run have the same scale.
void measureFrames(GraphCanvas& canvas, double zoom, bool isZooming) {
    Camera camera = canvas.camera();
    const Scene& scene = *canvas.scene();
    camera.pin(scene.layout.boxes[scene.boxes.size() / 2].center(), camera.viewCentre(), zoom);
    canvas.setCamera(camera);
    QCoreApplication::processEvents();
    std::vector<double> wall;
    std::vector<double> cpu;
    for (int frame = 0; frame < framesPerZoom; ++frame) {
        QWheelEvent wheel(camera.viewCentre(), {}, {}, {0, isZooming ? 1 : (frame % 20 < 10 ? -120 : 120)}, {},
                          isZooming ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
        const Duration duration = timed([&] {
            QApplication::sendEvent(&canvas, &wheel);
            while (!canvas.isPainted())
                QCoreApplication::processEvents();
        });
        wall.push_back(duration.wall);
        cpu.push_back(duration.cpu);
    }
    std::ranges::sort(wall);
    print({{"motion", isZooming ? "zoom" : "pan"},
           {"zoom", camera.zoom()},
           {"median", wall[wall.size() / 2]},
           {"worst", wall.back()},
           {"worst_cpu", std::ranges::max(cpu)}});
}

void measure(const QString& path) {
    const auto document = openDocument(path);
    const auto assessment = std::make_shared<const Assessment>(assess(*document, findTarget(defaultTargetId)));
    GraphView view;
    view.resize(1600, 900);
    view.show();
    GraphCanvas& canvas = *view.findChild<GraphCanvas*>();
    const auto trigger = [&](const char* name) {
        measureStall(view, name, [&] { view.findChild<QAction*>(name)->trigger(); });
    };

    measureStall(view, "show", [&] { view.setDocument(document); });
    measureStall(view, "colour", [&] { view.setAssessment(assessment); });
    trigger("expandAll");
    print({{"boxes", static_cast<qint64>(canvas.scene()->boxes.size())}});
    for (const double zoom : {0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.37, 0.56, 1.0, 2.0, 3.5}) {
        measureFrames(canvas, zoom, false);
        measureFrames(canvas, zoom, true);
    }
    measureStall(view, "find", [&] { view.find("."); });
    for (const char* name : {"fit", "nextProblem", "traceDownstream", "selectAll", "copyNames", "selectNone",
                             "colourByCategory", "showAttributes"})
        trigger(name);
    measureStall(view, "reload", [&] { view.setDocument(document); });
    trigger("collapseAll");
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        measure(QApplication::arguments().value(1));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
