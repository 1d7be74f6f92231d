// The coordinates of a picture's boxes, edges and frames as JSON.
#include "base/printable_json.h"
#include "base/text.h"
#include "render/colouring.h"
#include "render/picture.h"
#include "render/scene.h"

#include <QIODevice>
#include <QJsonArray>
#include <QJsonObject>

namespace opscope {
namespace {

QJsonObject rectJson(const QRectF& rect) {
    return {{"x", rect.x()}, {"y", rect.y()}, {"width", rect.width()}, {"height", rect.height()}};
}

QJsonObject boxJson(const Scene& scene, const Colouring& colouring, BoxId id) {
    const Item item = scene.boxes[id].item;
    const Graph& graph = scene.outline->graph();
    QJsonObject box = rectJson(scene.layout.boxes[id]);
    box["id"] = id;
    if (item.kind == Item::Kind::Node) {
        box["kind"] = "node";
        box["index"] = item.id;
        box["name"] = toText(graph.nodes[item.id].name);
        box["op"] = toText(graph.nodes[item.id].op);
    } else if (item.kind == Item::Kind::Group) {
        box["kind"] = "group";
        box["name"] = toText(scene.outline->pathOf(item.id));
        box["repeats"] = scene.outline->groups.groups[item.id].repeats;
    } else {
        box["kind"] = item.kind == Item::Kind::Input ? "input" : "output";
        box["name"] = toText(graph.values[item.id].name);
    }
    if (const std::optional<Status> status = colouring.of(item).status)
        box["status"] = toText(statusKey(*status));
    return box;
}

QJsonObject edgeJson(const Scene& scene, EdgeId id) {
    const SceneEdge& edge = scene.edges[id];
    QJsonArray points;
    for (const QPointF& point : scene.layout.edges[id].points)
        points.append(QJsonArray{point.x(), point.y()});
    QJsonObject json{{"from", edge.from}, {"to", edge.to}, {"points", points}};
    if (edge.isControl())
        json["control"] = true;
    else if (edge.tensorCount == 1)
        json["tensor"] = toText(scene.outline->graph().values[edge.value].name);
    return json;
}

QJsonObject frameJson(const Scene& scene, FrameId id) {
    QJsonObject frame = rectJson(scene.layout.frames[id].outline);
    frame["name"] = toText(scene.outline->pathOf(scene.frames[id].group));
    frame["repeats"] = scene.outline->groups.groups[scene.frames[id].group].repeats;
    return frame;
}

/// An object to a line, so that a huge graph never lies in memory as one document.
void writeArray(QIODevice& device, int32_t count, auto object) {
    device.write("[");
    for (int32_t id = 0; id < count; ++id)
        device.write((id == 0 ? "\n" : ",\n") + printableJson(QJsonDocument(object(id)), QJsonDocument::Compact));
    device.write("]");
}

} // namespace

void Picture::writeJson(QIODevice& device) const {
    const Scene& scene = *m_scene;
    device.write("{\"nodes\":");
    writeArray(device, std::ssize(scene.boxes), [&](BoxId id) { return boxJson(scene, *m_colouring, id); });
    device.write(",\n\"edges\":");
    writeArray(device, std::ssize(scene.edges), [&](EdgeId id) { return edgeJson(scene, id); });
    device.write(",\n\"frames\":");
    writeArray(device, std::ssize(scene.frames), [&](FrameId id) { return frameJson(scene, id); });
    device.write("}\n");
}

} // namespace opscope
