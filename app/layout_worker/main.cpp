// shears-layout answers bands on its standard input with their orders until the input ends. See band_codec.h.

#include "app/layout_worker/dot_solver.h"
#include "core/picture/layout/band_codec.h"
#include "core/platform/system.h"

#include <cstdio>
#include <cstdlib>

namespace {

using Words = std::vector<std::uint32_t>;

bool readWords(std::uint32_t* words, std::size_t count)
{
    return count == 0 || std::fread(words, sizeof(*words), count, stdin) == count;
}

bool writeMessage(Words words)
{
    words.insert(words.begin(), static_cast<std::uint32_t>(words.size()));
    return std::fwrite(words.data(), sizeof(words[0]), words.size(), stdout) == words.size() &&
           std::fflush(stdout) == 0;
}

} // namespace

int main()
{
    using namespace shears::layout;

    shears::useBinaryStreams();
    shears::closeInheritedFiles();
    DotSolver solver;
    for (std::uint32_t count = 0; readWords(&count, 1);) {
        if (count > longestMessage) {
            return EXIT_FAILURE;
        }
        Words request(count);
        if (!readWords(request.data(), count)) {
            return EXIT_FAILURE;
        }
        const auto order = decodeBand(request).and_then([&solver](const Band& band) { return solver.solve(band); });
        if (!writeMessage(order.value_or(Words()))) {
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
