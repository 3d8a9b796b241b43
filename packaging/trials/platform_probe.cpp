// Uses core/platform as the programs do, with nothing else, so that it can be built for Windows and run under Wine.
// Usage: platform_probe FOLDER    saves the standard input there twice, and prints the file's name and then its bytes

#include "core/base/text.h"
#include "core/platform/links.h"
#include "core/platform/replacement.h"
#include "core/platform/system.h"
#include "core/platform/temporary_folder.h"

#include <csignal>
#include <iostream>
#include <iterator>

/// The core's own needs simdjson, which Debian does not have for Windows. It serves only messages.
std::string shears::printable(std::string_view bytes)
{
    return std::string(bytes);
}

namespace {

using namespace shears;

Result<std::string> saveAndRead(const Path& folder, const std::string& bytes)
{
    const Path file = folder / toPath("子图.pdmodel");
    for (const std::string_view content : {std::string_view("old"), std::string_view(bytes)}) {
        Replacement replacement;
        auto writer = replacement.add({folder, file.filename(), true}, {});
        SHEARS_TRY(writer);
        SHEARS_TRY(writer->write(content));
        SHEARS_TRY(writer->finish());
        SHEARS_TRY(replacement.commit(
            [&]() -> Status { return tryLockFolder(folder) ? fail("A lock was taken twice.") : Status(); }));
    }
    const auto entries = listFolder(folder);
    SHEARS_TRY(entries);
    if (entries->size() != 1 || !isSameFile(entries->front(), file)) {
        return fail("Saving left more than its file.");
    }
    const auto elsewhere = TemporaryFolder::create();
    SHEARS_TRY(elsewhere);
    if (!liesWithin(file, folder) || liesWithin(file, elsewhere->path())) {
        return fail("The file is not where it was put.");
    }
    deferInterruptions();
    std::raise(SIGINT);
    std::raise(SIGINT);
    if (!wasInterrupted()) {
        return fail("An interruption was lost.");
    }
    return readFile(file).map([&](const std::string& read) { return toUtf8(file.filename()) + "\n" + read; });
}

} // namespace

int main(int argc, char** argv)
{
    makeArgumentsUtf8(argc, argv);
    attachToConsole();
    useBinaryStreams();
    const std::string input(std::istreambuf_iterator<char>(std::cin), {});
    const Result<std::string> answer = argc == 2 ? saveAndRead(toPath(argv[1]), input) : fail("Name a folder.");
    (answer ? std::cout : std::cerr) << (answer ? *answer : answer.error().message + "\n");
    return answer ? 0 : 1;
}
