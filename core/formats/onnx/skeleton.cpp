#include "core/formats/onnx/skeleton.h"

#include "core/program/value_numbering.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace shears::onnx {
namespace {

namespace io = google::protobuf::io;
using WireFormat = google::protobuf::internal::WireFormatLite;

/// Shapes, axes and scales fit, and inference needs those.
constexpr int largestKept = 1024;

enum HolePart { Number = 1, Offset, Size };

/// Skips without reading.
class FileStream : public io::CopyingInputStream {
public:
    explicit FileStream(WeightReader& file) : m_file(file) {}

    int Read(void* buffer, int size) override
    {
        const std::uint64_t start = m_position;
        const int count = Skip(size);
        return m_file.read(start, static_cast<char*>(buffer), static_cast<std::size_t>(count)) ? count : -1;
    }

    int Skip(int count) override
    {
        const std::uint64_t skipped = std::min(static_cast<std::uint64_t>(count), m_file.size() - m_position);
        m_position += skipped;
        return static_cast<int>(skipped);
    }

private:
    WeightReader& m_file;
    std::uint64_t m_position = 0;
};

bool holdsElements(int field)
{
    using Tensor = proto::TensorProto;
    return field == Tensor::kRawDataFieldNumber || field == Tensor::kFloatDataFieldNumber ||
           field == Tensor::kInt32DataFieldNumber || field == Tensor::kInt64DataFieldNumber ||
           field == Tensor::kDoubleDataFieldNumber || field == Tensor::kUint64DataFieldNumber;
}

void copyBytes(io::CodedInputStream& stream, int count, std::string& copy)
{
    const std::size_t start = copy.size();
    copy.resize(start + static_cast<std::size_t>(count));
    requireSound(stream.ReadRaw(copy.data() + start, count));
}

void copyNumber(io::CodedInputStream& stream, std::uint32_t tag, std::string& copy)
{
    const WireFormat::WireType type = WireFormat::GetTagWireType(tag);
    wire::appendVarint(copy, tag);
    if (type == WireFormat::WIRETYPE_VARINT) {
        std::uint64_t value = 0;
        requireSound(stream.ReadVarint64(&value));
        wire::appendVarint(copy, value);
    } else {
        requireSound(type == WireFormat::WIRETYPE_FIXED32 || type == WireFormat::WIRETYPE_FIXED64);
        copyBytes(stream, type == WireFormat::WIRETYPE_FIXED32 ? 4 : 8, copy);
    }
}

std::string skipElements(io::CodedInputStream& stream, int number, int size)
{
    std::string hole;
    wire::appendInteger(hole, Number, number);
    wire::appendInteger(hole, Offset, stream.CurrentPosition());
    wire::appendInteger(hole, Size, size);
    requireSound(stream.Skip(size));
    return hole;
}

/// This calls itself three times for each level of blocks.
std::string copyMessage(io::CodedInputStream& stream, Message kind, int length, std::size_t depth)
{
    require(depth <= 3 * deepestNesting + 4, "its blocks are nested more than {} deep", deepestNesting);
    const int end = stream.CurrentPosition() + length;
    std::string copy;
    while (stream.CurrentPosition() < end) {
        const std::uint32_t tag = stream.ReadTag();
        const int number = WireFormat::GetTagFieldNumber(tag);
        requireSound(number != 0);
        if (WireFormat::GetTagWireType(tag) != WireFormat::WIRETYPE_LENGTH_DELIMITED) {
            copyNumber(stream, tag, copy);
            continue;
        }
        int size = 0;
        requireSound(stream.ReadVarintSizeAsInt(&size) && size <= end - stream.CurrentPosition());
        const Message child = childOf(kind, number);
        if (size > largestKept && child != Message::Other) {
            wire::appendBytes(copy, number, copyMessage(stream, child, size, depth + 1));
        } else if (size > largestKept && kind == Message::Tensor && holdsElements(number)) {
            wire::appendBytes(copy, holeField, skipElements(stream, number, size));
        } else {
            wire::appendVarint(copy, tag);
            wire::appendVarint(copy, static_cast<std::uint64_t>(size));
            copyBytes(stream, size, copy);
        }
    }
    requireSound(stream.CurrentPosition() == end);
    return copy;
}

} // namespace

Hole holeIn(const wire::Field& field)
{
    const std::uint64_t size = fieldOf(field.bytes, Size).integer;
    return {fieldOf(field.bytes, Number).int32(),
            {.offset = fieldOf(field.bytes, Offset).integer, .size = size, .payloadSize = size}};
}

std::string readSkeleton(WeightReader& file)
{
    FileStream source(file);
    io::CopyingInputStreamAdaptor buffered(&source);
    io::CodedInputStream stream(&buffered);
    return copyMessage(stream, Message::Model, static_cast<int>(file.size()), 0);
}

} // namespace shears::onnx
