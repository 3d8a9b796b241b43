// A model's archive. Whatever its entries are called, nothing may be written outside the private folder.

#include "core/archive/unpacking.h"
#include "core/formats/packed_models.h"
#include "core/platform/links.h"
#include "tests/fuzz/archives.h"
#include "tests/fuzz/harness.h"
#include "tests/support/test_model.h"

#include <fmt/ranges.h>

namespace shears::fuzz {
namespace {

/// An input that begins with "tar" or "zip" is packed before it is tried, since few changes survive a checksum. Its
/// parts are names and contents in turn, and a content that begins with ">" or "=" makes a link.
constexpr char separator = '\xfe';

std::string packed(const std::string& input)
{
    const std::vector<std::string_view> parts = partsOf(input, separator);
    std::vector<test::Member> members;
    for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
        test::Member& member = members.emplace_back(test::Member{std::string(parts[i]), std::string(parts[i + 1])});
        if (member.content.starts_with('>') || member.content.starts_with('=')) {
            member.kind = member.content.front() == '>' ? test::Member::SymbolicLink : test::Member::HardLink;
            member.content.erase(0, 1);
        }
    }
    return test::archiveOf(parts.front() == "zip" ? "a.zip" : "a.tar", members);
}

} // namespace

std::vector<std::string> seeds()
{
    const std::string program = test::TestModel(test::Form::Pir, "input x; y = relu(x); output y").programBytes();
    std::vector<std::string> all{test::archiveOf("a.tgz", {{"m/model.json", program}})};
    for (const char* format : {"tar", "zip"}) {
        const std::vector<std::string> parts{format,     "m/model.json",  program, "m/up", ">..",
                                             "n/a.json", "=m/model.json", "../x",  "x"};
        all.push_back(fmt::to_string(fmt::join(parts, std::string(1, separator))));
        all.push_back(fmt::to_string(fmt::join(parts.begin(), parts.end() - 2, std::string(1, separator))));
        all.push_back(packed(all.back()));
    }
    return all;
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& /*dice*/)
{
    const bool packs = input.starts_with("tar") || input.starts_with("zip");
    const Path archive = scratchFile("model.tar", packs ? packed(input) : input);
    if (const auto folder = unpack(archive); succeeds(folder)) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder->path())) {
            expect(!entry.is_symlink() && liesWithin(entry.path(), folder->path()), "an entry leads out of the folder");
        }
    }
    if (!archiveOnPath(archive).empty()) {
        succeeds(locatePackedProgram(archive));
    }
}

} // namespace shears::fuzz
