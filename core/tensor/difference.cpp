#include "core/tensor/difference.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <array>
#include <cmath>
#include <cstring>

namespace shears {
namespace {

Difference mismatch(std::string clause)
{
    return {.largest = HUGE_VAL, .mismatch = std::move(clause)};
}

std::array<double, 2> classAndScoreAt(const Tensor& table, std::int64_t start)
{
    std::array<double, 2> numbers{};
    readNumbers(table, start, numbers);
    return numbers;
}

double differenceInScores(const Tensor& first, const Tensor& second)
{
    double largest = 0;
    for (std::int64_t start = 0, count = first.count(); start < count; start += numbersInBox) {
        const auto a = classAndScoreAt(first, start);
        const auto b = classAndScoreAt(second, start);
        largest = std::max(largest, a[0] != std::round(b[0]) ? HUGE_VAL : std::abs(a[1] - b[1]));
    }
    return largest;
}

/// Gives the least tolerance that a difference is within.
double severityOf(const Difference& difference)
{
    return difference.largest == 0 ? 0 : std::max(difference.largest / difference.magnitude, difference.inScores);
}

Difference differenceOfNumbers(const Tensor& first, const Tensor& second)
{
    const bool areOfOneType = first.dtype == second.dtype;
    if (areOfOneType && std::memcmp(first.memory.get(), second.memory.get(), first.byteCount()) == 0) {
        return {};
    }
    constexpr std::int64_t length = 1024;
    std::array<double, length> a{};
    std::array<double, length> b{};
    Difference difference;
    for (std::int64_t start = 0, count = first.count(); start < count; start += length) {
        const auto size = static_cast<std::size_t>(std::min(length, count - start));
        readNumbers(first, start, std::span(a).first(size));
        readNumbers(second, start, std::span(b).first(size));
        for (std::size_t i = 0; i < size; ++i) {
            if (std::isfinite(a[i])) {
                difference.magnitude = std::max(difference.magnitude, std::abs(a[i]));
            }
            if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) {
                continue;
            }
            ++difference.count;
            if (std::isfinite(a[i]) && std::isfinite(b[i])) {
                difference.largest = std::max(difference.largest, std::abs(a[i] - b[i]));
            } else if (difference.mismatch.empty()) {
                difference.largest = HUGE_VAL;
                difference.mismatch = say("has {:.4g} where the other has {:.4g}", a[i], b[i]);
            }
        }
    }
    if (!isFloating(first.dtype)) {
        difference.magnitude = 0;
        // Integers beyond 2^53 can differ although their doubles are equal.
        difference.largest = std::max(difference.largest, areOfOneType ? 1.0 : 0.0);
    } else if (difference.count > 0 && difference.magnitude > 1 && isTableOfBoxes(first)) {
        difference.inScores = differenceInScores(first, second);
    }
    return difference;
}

Likeness likenessOfNumbers(const Tensor& first, const Tensor& second)
{
    const std::array both{inUsualOrder(first), inUsualOrder(second)};
    constexpr std::int64_t pieceSize = 4096;
    std::array<std::vector<double>, 2> pieces;
    std::array<double, 2> squares{};
    double products = 0;
    double errors = 0;
    bool isFiniteInOneOnly = false;
    for (std::int64_t start = 0, count = first.count(); start < count; start += pieceSize) {
        for (std::size_t i = 0; i < both.size(); ++i) {
            pieces[i].resize(static_cast<std::size_t>(std::min(pieceSize, count - start)));
            readNumbers(both[i], start, pieces[i]);
        }
        for (std::size_t i = 0; i < pieces[0].size(); ++i) {
            if (const double a = pieces[0][i], b = pieces[1][i]; std::isfinite(a - b)) {
                squares[0] += a * a;
                squares[1] += b * b;
                products += a * b;
                errors += (a - b) * (a - b);
            } else {
                isFiniteInOneOnly = isFiniteInOneOnly || std::isfinite(a) || std::isfinite(b);
            }
        }
    }
    if (errors == 0) {
        return isFiniteInOneOnly && squares[0] == 0 ? Likeness() : Likeness{1, 0};
    }
    const double lengths = std::sqrt(squares[0]) * std::sqrt(squares[1]);
    return {lengths > 0 ? std::clamp(products / lengths, -1.0, 1.0) : 0, std::sqrt(errors / squares[0])};
}

} // namespace

bool isTableOfBoxes(const Tensor& tensor)
{
    if (!tensor.hasData() || !isFloating(tensor.dtype) || tensor.rank() < 2 || tensor.rank() > 3 ||
        tensor.dims.back() != numbersInBox) {
        return false;
    }
    for (std::int64_t start = 0, count = tensor.count(); start < count; start += numbersInBox) {
        // Some detectors fill the unused rows with -1.
        const auto [label, score] = classAndScoreAt(tensor, start);
        if (label != std::round(label) || !(std::abs(score) <= 1)) {
            return false;
        }
    }
    return true;
}

std::string Difference::text() const
{
    if (!mismatch.empty()) {
        return mismatch;
    }
    if (largest == 0) {
        return say("is equal");
    }
    if (std::isinf(inScores)) {
        return say("gives a box another class, and differs by up to {:.3g}", largest);
    }
    if (inScores * magnitude > largest) {
        return say("differs by up to {:.3g} in the scores of its boxes", inScores);
    }
    return say("differs by up to {:.3g}{}", largest,
               magnitude > 0 ? say(", among values up to {:.3g}", magnitude) : "");
}

Difference differenceOf(const Tensor& first, const Tensor& second, Strictness strictness)
{
    if (!first.hasData() || !second.hasData()) {
        return first.hasData() == second.hasData() ? Difference() : mismatch(say("has a value in only one of the two"));
    }
    const bool isStrict = strictness == Strictness::Types;
    if (isStrict ? first.dtype != second.dtype || first.dims != second.dims
                 : padded(first.dims, 1) != padded(second.dims, 1)) {
        return mismatch(say("is {}, and the other {}", first.description(), second.description()));
    }
    if (first.lod != second.lod && (isStrict || (!first.lod.empty() && !second.lod.empty()))) {
        return mismatch(say("is divided into other sequences"));
    }
    const auto difference = unlessRefused([&] {
        return first.isChannelsLast == second.isChannelsLast
                   ? differenceOfNumbers(first, second)
                   : differenceOfNumbers(inUsualOrder(first), inUsualOrder(second));
    });
    return difference ? *difference : mismatch(say("cannot be compared: {}", difference.error().message));
}

Difference differenceOf(const Datum& first, const Datum& second, Strictness strictness)
{
    if (first.failure || second.failure) {
        return mismatch(say("is not computed in the {} model: {}", first.failure ? say("first") : say("second"),
                            *(first.failure ? first : second).failure));
    }
    if (first.tensors().size() != second.tensors().size()) {
        return mismatch(
            say("holds {}, and the other {}", counted(first.tensors().size(), "tensor"), second.tensors().size()));
    }
    Difference worst;
    for (std::size_t i = 0; i < first.tensors().size() && worst.mismatch.empty(); ++i) {
        Difference item = differenceOf(first.tensors()[i], second.tensors()[i], strictness);
        if (std::pair(severityOf(item), item.largest) > std::pair(severityOf(worst), worst.largest)) {
            worst = std::move(item);
        }
    }
    return worst;
}

Likeness likenessOf(const Tensor& first, const Tensor& second)
{
    if (!first.hasData() || !second.hasData() || first.count() != second.count()) {
        return {};
    }
    return unlessRefused([&] { return likenessOfNumbers(first, second); }).value_or(Likeness());
}

} // namespace shears
