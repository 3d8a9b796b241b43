#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <string>
#include <string_view>

// Protobuf messages field by field, so that records stay ranges of the file and can be copied as they are.

namespace shears::wire {

struct Field {
    int number = 0;
    std::uint64_t integer = 0;
    /// The content of a string or a message.
    std::string_view bytes;
    /// This is the field with its tag and length.
    std::string_view whole;

    std::int32_t int32() const { return static_cast<std::int32_t>(integer); }
};

/// Returns false if the message is cut short or malformed.
template <typename Visit>
[[nodiscard]] bool forEachField(std::string_view message, Visit&& visit)
{
    using Format = google::protobuf::internal::WireFormatLite;
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(message.data()),
                                                  static_cast<int>(message.size()));
    const auto position = [&stream] { return static_cast<std::size_t>(stream.CurrentPosition()); };
    while (position() < message.size()) {
        const std::size_t start = position();
        const std::uint32_t tag = stream.ReadTag();
        Field field{.number = Format::GetTagFieldNumber(tag)};
        bool isSound = field.number != 0;
        if (Format::GetTagWireType(tag) == Format::WIRETYPE_VARINT) {
            isSound = isSound && stream.ReadVarint64(&field.integer);
        } else if (Format::GetTagWireType(tag) == Format::WIRETYPE_LENGTH_DELIMITED) {
            int length = 0;
            isSound = isSound && stream.ReadVarintSizeAsInt(&length);
            field.bytes = message.substr(position(), static_cast<std::size_t>(length));
            isSound = isSound && stream.Skip(length);
        } else {
            isSound = isSound && Format::SkipField(&stream, tag);
        }
        if (!isSound) {
            return false;
        }
        field.whole = message.substr(start, position() - start);
        visit(field);
    }
    return true;
}

inline void appendVarint(std::string& out, std::uint64_t value)
{
    std::uint8_t buffer[10];
    const std::uint8_t* end = google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value, buffer);
    out.append(reinterpret_cast<const char*>(buffer), static_cast<std::size_t>(end - buffer));
}

inline void appendInteger(std::string& out, int number, std::int64_t value)
{
    appendVarint(out, static_cast<std::uint64_t>(number) << 3U);
    appendVarint(out, static_cast<std::uint64_t>(value));
}

/// Appends the tag and the length that precede a string or a message.
inline void appendHeader(std::string& out, int number, std::uint64_t size)
{
    appendVarint(out, static_cast<std::uint64_t>(number) << 3U | 2U);
    appendVarint(out, size);
}

inline void appendBytes(std::string& out, int number, std::string_view bytes)
{
    appendHeader(out, number, bytes.size());
    out += bytes;
}

template <typename Message>
[[nodiscard]] bool parse(Message& message, std::string_view bytes)
{
    return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

} // namespace shears::wire
