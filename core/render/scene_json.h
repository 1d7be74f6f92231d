// The coordinates of a scene's boxes, edges and frames as JSON.
#pragma once

class QIODevice;

namespace opscope {

struct Colouring;
struct Scene;

void writeSceneJson(QIODevice& device, const Scene& scene, const Colouring& colouring);

} // namespace opscope
