// Copying a protobuf file field by field, so that a reader can leave out the weights before it parses the rest.
#pragma once

#include "base/data_file.h"

#include <QFile>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include <memory>
#include <string>
#include <string_view>

namespace opscope {

enum WireType : uint32_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

constexpr uint32_t tagOf(uint32_t field, WireType type) {
    return field << 3 | type;
}

void appendVarint(std::string& bytes, uint64_t number);

/// A tensor's message up to this size is copied whole, which is cheaper than coming back for it.
constexpr int64_t copiedTensorBytes = 4096;

/// Throws Error for a file that is cut short, damaged or past a limit; the message does not name the file.
class WireCopier {
protected:
    struct Field {
        uint32_t tag = 0;
        uint64_t number = 0; ///< The value of a varint.
        int64_t length = 0;  ///< Of the bytes that follow, which have not been read yet.

        uint32_t id() const { return tag >> 3; }
        bool isDelimited() const { return (tag & 7) == Delimited; }
    };

    /// The file must be no larger than a message can be.
    explicit WireCopier(const DataFile& file);
    /// The same for a message in memory, which must outlive this.
    explicit WireCopier(std::string_view message);

    int64_t position() const { return m_input.CurrentPosition(); }
    int64_t size() const { return m_size; }

    /// Reads the start of a field of a message that ends at `end`. One of the next three must follow.
    Field nextField(int64_t end);
    void copy(const Field& field);
    void skip(const Field& field);
    void readOnto(std::string& text, const Field& field);

    void addNumber(uint32_t field, uint64_t number);
    void addBytes(uint32_t field, std::string_view bytes);

    /// Adds a message whose length is known only when `addFields` has run.
    template <typename AddFields>
    void addMessage(uint32_t field, AddFields addFields) {
        const size_t start = beginMessage(field);
        addFields();
        endMessage(start);
    }

    void countPart();
    void countNode();

    std::string takeCopy() { return std::move(m_copy); }

private:
    [[noreturn]] void failAsDamaged() const;
    size_t beginMessage(uint32_t field);
    void endMessage(size_t start);

    QFile m_file;
    std::unique_ptr<google::protobuf::io::ZeroCopyInputStream> m_stream;
    google::protobuf::io::CodedInputStream m_input;
    int64_t m_size;
    std::string m_copy;
    int64_t m_parts = 0;
    int64_t m_nodes = 0;
};

} // namespace opscope
