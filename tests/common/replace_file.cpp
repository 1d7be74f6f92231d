#include "common/replace_file.h"

#include "base/output_transaction.h"

namespace opscope {

void replaceFile(const QString& path, const QByteArray& content) {
    OutputTransaction output;
    output.write({path}, content);
    output.commit();
}

} // namespace opscope
