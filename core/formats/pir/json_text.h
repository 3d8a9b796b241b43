#pragma once

#include <string>
#include <string_view>
#include <vector>

// JSON taken apart one level at a time, so that what is not changed keeps its exact text.

namespace shears::pir {

class JsonObject {
public:
    explicit JsonObject(std::string_view text);

    /// The text of a member's value; empty if there is no such member.
    std::string_view get(std::string_view key) const;
    JsonObject& set(std::string_view key, std::string value);
    std::string text() const;

private:
    struct Member {
        std::string key;
        std::string_view original;
        std::string replacement;
    };

    std::vector<Member> m_members;
};

/// The text of each element of an array.
std::vector<std::string> jsonElements(std::string_view array);
std::string jsonArray(const std::vector<std::string>& elements);
std::string jsonString(std::string_view text);

/// Gives the text without the white space at its end.
std::string_view trimmedRange(const char* begin, const char* end);

} // namespace shears::pir
