#include "graph/output_file.h"

#include "graph/output_transaction.h"

namespace opscope {

void replaceFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    OutputTransaction output;
    output.write({path}, write);
    output.commit();
}

void replaceFile(const QString& path, const QByteArray& content) {
    replaceFile(path, [&](QIODevice& file) { file.write(content); });
}

} // namespace opscope
