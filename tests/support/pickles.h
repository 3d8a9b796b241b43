#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Pieces of a pickle, as Python writes them.

namespace shears::test {

using PickledEntries = std::vector<std::pair<std::string, std::string>>;

inline std::string pickledText(const std::string& text, char opcode = 'X')
{
    const auto size = static_cast<std::uint32_t>(text.size());
    return opcode + std::string(reinterpret_cast<const char*>(&size), sizeof size) + text;
}

/// Protocol 2 spells each byte as a character.
inline std::string pickledBytes(const std::string& bytes, int protocol)
{
    std::string characters;
    for (const unsigned char byte : bytes) {
        characters +=
            byte < 0x80 ? std::string(1, static_cast<char>(byte))
                        : std::string{static_cast<char>(0xc0U | byte >> 6U), static_cast<char>(0x80U | (byte & 0x3fU))};
    }
    return protocol > 2 ? pickledText(bytes, 'B')
                        : "c_codecs\nencode\n" + pickledText(characters) + pickledText("latin1") + "\x86R";
}

inline std::string pickledArray(const std::string& code, const std::vector<char>& sizes, const std::string& bytes,
                                int protocol = 4)
{
    std::string array = "cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\n\x85R(K\x01(";
    for (const char size : sizes) {
        array += {'K', size};
    }
    array += "tcnumpy\ndtype\n" + pickledText(code) + "\x89\x88\x87R(K\x03" + pickledText("<") + "NNNtb";
    return array + "\x89" + pickledBytes(bytes, protocol) + "tb";
}

inline std::string pickledEntries(const PickledEntries& entries)
{
    std::string dictionary = "}(";
    for (const auto& [key, value] : entries) {
        dictionary += pickledText(key) + value;
    }
    return dictionary + "u";
}

inline std::string checkpointOf(const PickledEntries& entries)
{
    return "\x80\x02" + pickledEntries(entries) + ".";
}

} // namespace shears::test
