#include "core/analysis/structure/copies.h"

#include <algorithm>

namespace shears::structure {
namespace {

/// Whether `test` holds for each pair of operands that correspond in two copies, which must have the same labels.
template <typename Test>
bool allOperands(const Sequence& sequence, Span model, Span other, const Test& test)
{
    for (std::size_t offset = 0; offset < model.size(); ++offset) {
        if (sequence.steps[model.begin + offset].label != sequence.steps[other.begin + offset].label ||
            !std::ranges::equal(sequence.operandsOf(model.begin + offset), sequence.operandsOf(other.begin + offset),
                                test)) {
            return false;
        }
    }
    return true;
}

bool isShifted(const Operand& model, const Operand& other, std::size_t shift)
{
    return other.writer == model.writer + shift && other.result == model.result;
}

/// The first copy has none before it, so any values may stand in for what the second takes from the first. But it
/// must be one value for each.
bool matchFirstTwo(const Sequence& sequence, Copies& copies)
{
    const Span first = copies.copy(0);
    const Span second = copies.copy(1);
    std::vector<std::pair<ValueId, ValueId>> standIns;
    const auto matches = [&](const Operand& early, const Operand& late) {
        if (first.contains(early.writer)) {
            return isShifted(early, late, copies.period);
        }
        if (first.contains(late.writer)) {
            standIns.emplace_back(late.value, early.value);
        }
        return !second.contains(late.writer);
    };
    if (!allOperands(sequence, first, second, matches)) {
        return false;
    }
    copies.areChained = !standIns.empty();
    std::ranges::sort(standIns);
    const auto disagree = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
    return std::ranges::adjacent_find(standIns, disagree) == standIns.end();
}

bool matchesSecond(const Sequence& sequence, const Copies& copies, std::size_t number)
{
    const Span all{copies.begin, copies.copy(number).end};
    return allOperands(sequence, copies.copy(1), copies.copy(number), [&](const Operand& model, const Operand& other) {
        return all.contains(model.writer) ? isShifted(model, other, copies.period * (number - 1))
                                          : !all.contains(other.writer);
    });
}

} // namespace

Copies confirmCopies(const Sequence& sequence, Span span, std::size_t period)
{
    Copies copies{.begin = span.begin, .period = period, .count = 1};
    const std::size_t room = span.size() / period;
    if (room >= 2 && matchFirstTwo(sequence, copies)) {
        copies.count = 2;
        while (copies.count < room && matchesSecond(sequence, copies, copies.count)) {
            ++copies.count;
        }
    }
    return copies;
}

} // namespace shears::structure
