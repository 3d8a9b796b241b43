#include "core/analysis/structure/scopes.h"

#include "core/analysis/structure/prefetch.h"

#include <algorithm>
#include <cstring>

namespace shears::structure {
namespace {

/// Bounds the depth of folds, whatever a file claims.
constexpr std::size_t deepestScope = 16;

std::string_view trimmed(std::string_view path)
{
    const std::size_t begin = path.find_first_not_of('/');
    return begin == std::string_view::npos ? std::string_view()
                                           : path.substr(begin, path.find_last_not_of('/') + 1 - begin);
}

/// Neighbours share most of their long paths, so this compares a word at a time.
std::size_t commonLength(std::string_view a, std::string_view b)
{
    constexpr std::size_t word = 8;
    const std::size_t limit = std::min(a.size(), b.size());
    std::size_t length = 0;
    while (length + word <= limit && std::memcmp(a.data() + length, b.data() + length, word) == 0) {
        length += word;
    }
    while (length < limit && a[length] == b[length]) {
        ++length;
    }
    return length;
}

std::string_view commonPath(std::string_view a, std::string_view b)
{
    const std::size_t length = commonLength(a, b);
    const auto endsName = [&](std::string_view path) { return length == path.size() || path[length] == '/'; };
    if (endsName(a) && endsName(b)) {
        return a.substr(0, length);
    }
    const std::size_t slash = a.substr(0, length).rfind('/');
    return a.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::size_t depthOfPath(std::string_view path)
{
    std::size_t depth = path.empty() ? 0 : 1;
    for (std::size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
        ++depth;
    }
    return std::min(depth, deepestScope);
}

/// The framework's own lists of layers say nothing about what they hold.
bool isContainer(std::string_view name)
{
    name = withoutNumber(name);
    return name.empty() || name == "Sequential" || name == "LayerList" || name == "LayerDict";
}

} // namespace

Scopes::Scopes(const Sequence& sequence) : m_paths(sequence.steps.size()), m_sharedDepths(sequence.steps.size() + 1, 0)
{
    std::vector<Position> pinned;
    // Ops that a pass has added have no scope, and must not split the one that they stand in.
    Position lastScoped = nowhere;
    for (Position position = 0; position < m_paths.size(); ++position) {
        prefetch(sequence.steps[std::min(position + prefetchDistance, m_paths.size() - 1)].scope.data());
        m_paths[position] = trimmed(sequence.steps[position].scope);
        if (sequence.steps[position].isPinned) {
            pinned.push_back(position);
        }
        if (m_paths[position].empty()) {
            continue;
        }
        if (lastScoped != nowhere) {
            const std::string_view shared = commonPath(m_paths[lastScoped], m_paths[position]);
            std::ranges::fill(std::span(m_paths).subspan(lastScoped + 1, position - lastScoped - 1), shared);
            std::ranges::fill(std::span(m_sharedDepths).subspan(lastScoped + 1, position - lastScoped),
                              depthOfPath(shared));
        }
        lastScoped = position;
    }
    for (const Position position : pinned) {
        m_sharedDepths[position] = 0;
        m_sharedDepths[position + 1] = 0;
    }
}

std::size_t Scopes::depthOf(Span span) const
{
    if (span.size() < 2) {
        return span.size() == 0 ? 0 : depthOfPath(m_paths[span.begin]);
    }
    return std::ranges::min(std::span(m_sharedDepths).subspan(span.begin + 1, span.size() - 1));
}

std::string_view Scopes::nameOf(Span span, std::size_t depth) const
{
    std::string_view rest = m_paths[span.begin];
    const std::size_t deepest = depthOf(span);
    for (std::size_t level = 0; level < deepest; ++level) {
        const std::string_view name = rest.substr(0, rest.find('/'));
        if (level >= depth && !isContainer(name)) {
            return name;
        }
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    return {};
}

std::string_view withoutNumber(std::string_view name)
{
    const std::size_t last = name.find_last_not_of("0123456789");
    if (last == std::string_view::npos) {
        return {};
    }
    return last + 1 < name.size() && (name[last] == '_' || name[last] == '.') ? name.substr(0, last) : name;
}

} // namespace shears::structure
