#include "core/formats/patchwork.h"

#include "core/formats/weights_reader.h"

namespace shears {

Status readPieces(const Patchwork& content, const Weights& weights, const std::function<Status(std::string_view)>& take)
{
    constexpr std::uint64_t largestPiece = 1 << 20;
    WeightReader reader;
    std::string piece;
    const WeightSource* source = nullptr;
    // Opening a file checks that it has not changed, but a long copy leaves time for it to be rewritten.
    const auto checkAgain = [&] { return source == nullptr ? Status() : checkUnchanged(*source); };
    for (const auto& [bytes, range] : content.patches()) {
        SHEARS_TRY(take(bytes));
        if (range.size > 0 && source != &weights.sources[range.source]) {
            SHEARS_TRY(checkAgain());
            source = &weights.sources[range.source];
            SHEARS_TRY(reader.select(*source));
        }
        for (std::uint64_t copied = 0; copied < range.size; copied += piece.size()) {
            piece.resize(static_cast<std::size_t>(std::min(largestPiece, range.size - copied)));
            if (!reader.read(range.offset + copied, piece.data(), piece.size())) {
                return fail("Cannot read {} to its end.", quotePath(source->file));
            }
            SHEARS_TRY(take(piece));
        }
    }
    return checkAgain();
}

} // namespace shears
