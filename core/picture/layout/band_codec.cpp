#include "core/picture/layout/band_codec.h"

namespace shears::layout {
namespace {

constexpr std::size_t headerWords = 2;
constexpr std::size_t edgeWords = 3;

} // namespace

std::vector<std::uint32_t> encodeBand(const Band& band)
{
    std::vector<std::uint32_t> words{band.pinnedCount, static_cast<std::uint32_t>(band.rowSizes.size())};
    words.insert(words.end(), band.rowSizes.begin(), band.rowSizes.end());
    for (const BandEdge& edge : band.edges) {
        words.insert(words.end(), {edge.from, edge.port, edge.to});
    }
    return words;
}

Result<Band> decodeBand(const std::vector<std::uint32_t>& words)
{
    if (words.size() < headerWords || words[1] > words.size() - headerWords ||
        (words.size() - headerWords - words[1]) % edgeWords != 0) {
        return fail("The band is cut short.");
    }
    Band band{.pinnedCount = words[0]};
    std::vector<std::uint32_t> rowOf;
    for (std::uint32_t row = 0; row < words[1]; ++row) {
        const std::uint32_t size = words[headerWords + row];
        if (size > longestMessage - rowOf.size()) {
            return fail("The band has too many nodes.");
        }
        band.rowSizes.push_back(size);
        rowOf.insert(rowOf.end(), size, row);
    }
    if (band.pinnedCount != 0 && (band.rowSizes.empty() || band.pinnedCount != band.rowSizes.front())) {
        return fail("The pinned nodes of the band are not its first row.");
    }
    for (std::size_t i = headerWords + words[1]; i < words.size(); i += edgeWords) {
        const BandEdge edge{words[i], words[i + 1], words[i + 2]};
        if (edge.from >= rowOf.size() || edge.to >= rowOf.size() || rowOf[edge.from] + 1 != rowOf[edge.to]) {
            return fail("An edge of the band does not join a row to the next.");
        }
        band.edges.push_back(edge);
    }
    return band;
}

} // namespace shears::layout
