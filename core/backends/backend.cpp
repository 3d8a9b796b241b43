#include "core/backends/backend.h"

#include "core/base/text.h"

#include <algorithm>

namespace shears::backends {
namespace {

std::vector<Backend> makeBuiltIns()
{
    auto backends = collect(
        builtInTables(), [&](const OpTable& table) { return Backend{Backend::Kind::Tool, table, argumentOf(table)}; });
    backends.push_back({Backend::Kind::Executor,
                        {.name = "shears", .version = SHEARS_VERSION, .formats = {"legacy", "pir"}},
                        "shears"});
    return backends;
}

tl::unexpected<Error> unknownBackend(std::string_view text)
{
    std::vector<std::string> names;
    for (const Backend& backend : builtInBackends()) {
        if (std::ranges::count(names, backend.name()) == 0) {
            names.push_back(backend.name());
        }
    }
    return fail("{} is neither a back end nor the file of an op table; the back ends are {}.", quote(text),
                listed(names, names.size()));
}

} // namespace

std::string Backend::title() const
{
    if (kind == Kind::Users) {
        return printable(table.version.empty() ? name() : fmt::format("{} {}", name(), table.version));
    }
    return kind == Kind::Executor ? say("Shears' executor") : titleOf(table);
}

std::vector<Teller> Backend::tellers(std::string_view format) const
{
    if (kind == Kind::Executor) {
        return {plumbingTeller(), executorTeller()};
    }
    const auto types = std::make_shared<const TypeSet>(table.typesFor(format));
    return {plumbingTeller(), typeTeller(types), ownerTeller(types)};
}

Caveat Backend::caveat(const Model& model, const Program& program, const DataFlow& flow) const
{
    if (kind == Kind::Users) {
        return {};
    }
    return kind == Kind::Executor ? executorCaveat() : toolCaveat(table, model, program, flow);
}

const std::vector<Backend>& builtInBackends()
{
    static const std::vector<Backend> backends = makeBuiltIns();
    return backends;
}

Result<Backend> backendFromFile(const Path& file)
{
    return loadTable(file).map([&file](OpTable&& table) {
        return Backend{Backend::Kind::Users, std::move(table), toUtf8(absolutePath(file))};
    });
}

Result<Backend> findBackend(std::string_view text, std::string_view format)
{
    const std::string wanted = lowerCase(text);
    const std::size_t at = wanted.find('@');
    const OpTable* tool = findTool(text, format);
    std::vector<std::string> versions;
    for (const Backend& backend : builtInBackends()) {
        if (backend.name() != wanted.substr(0, at)) {
            continue;
        }
        if (backend.argument == (tool != nullptr ? argumentOf(*tool) : wanted) || argumentOf(backend.table) == wanted) {
            return backend;
        }
        versions.push_back(backend.table.version);
    }
    if (const Path file = typedPath(text); isFile(file)) {
        return backendFromFile(file);
    }
    if (versions.empty()) {
        return unknownBackend(text);
    }
    return fail("Shears has no table for {}; the {} of {} that it knows {} {}.", quote(text),
                versions.size() > 1 ? "versions" : "version", wanted.substr(0, at), versions.size() > 1 ? "are" : "is",
                listed(versions));
}

} // namespace shears::backends
