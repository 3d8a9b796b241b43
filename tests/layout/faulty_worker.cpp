// Stands in for shears-layout. The number of nodes in a band chooses how it misbehaves.

#include "tests/layout/faulty_worker.h"

#include "core/picture/layout/band_codec.h"

#include <cstdio>
#include <cstdlib>
#include <thread>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

int main()
{
    using namespace shears::layout;

#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    for (std::uint32_t count = 0; std::fread(&count, sizeof(count), 1, stdin) == 1;) {
        std::vector<std::uint32_t> words(count);
        if (std::fread(words.data(), sizeof(count), count, stdin) != count) {
            return EXIT_FAILURE;
        }
        const Band band = decodeBand(words).value();
        if (band.nodeCount() == faults::crash) {
            std::_Exit(EXIT_FAILURE);
        }
        if (band.nodeCount() == faults::hang) {
            std::this_thread::sleep_for(std::chrono::minutes(15));
        }
        words = readingOrder(band);
        words.insert(words.begin(), band.nodeCount() == faults::babble ? 0xffffffff : band.nodeCount());
        std::fwrite(words.data(), sizeof(count), words.size(), stdout);
        std::fflush(stdout);
    }
    return EXIT_SUCCESS;
}
