#pragma once

#include "core/platform/files.h"
#include "core/program/diagnostic.h"

#include <random>
#include <string>
#include <vector>

// What all fuzzers share. A fault is a sanitizer's report, an exception, a hang, or a broken expect().

namespace shears::fuzz {

/// Choices that follow from a seed, so that an input does the same when it is tried again.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_engine(static_cast<std::uint32_t>(seed ^ (seed >> 32U))) {}

    std::size_t below(std::size_t count) { return m_engine() % count; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

    template <typename Items>
    decltype(auto) among(const Items& items)
    {
        return items[below(std::size(items))];
    }

    /// Small, near `old`, or at the edge of some type.
    std::int64_t integer(std::int64_t old);
    double real();
    /// A type of op, or a value that some attribute takes.
    std::string word();

private:
    std::minstd_rand m_engine;
};

// Each fuzzer defines these three.

std::vector<std::string> seeds();
void tryInput(const std::string& input, Dice& dice);
/// Changes `input` in a way that keeps its syntax, perhaps with a part of `other`. False leaves it to libFuzzer.
bool mutate(std::string& input, std::string_view other, Dice& dice);

void expect(bool condition, std::string_view what);
/// Whatever the input held, what people are told is one printable line.
void expectSentence(const std::string& text);
void expectSentences(const Diagnostics& diagnostics);

/// Whether there is a value. If not, there must be a sentence.
template <typename T>
bool succeeds(const Result<T>& result)
{
    if (!result) {
        expectSentence(result.error().message);
    }
    return result.has_value();
}

/// Empty as each input begins.
Path scratchPath(std::string_view name);
Path scratchFile(std::string_view name, std::string_view bytes);

} // namespace shears::fuzz
