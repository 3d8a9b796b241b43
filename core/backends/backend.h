#pragma once

#include "core/backends/caveats.h"

namespace shears::backends {

/// Something that a model is deployed with: a converter, a runtime, or a device that a user has a table for.
struct Backend {
    enum class Kind { Tool, Executor, Users };

    Kind kind = Kind::Users;
    OpTable table;
    /// This is the text that chooses it with `--backend`.
    std::string argument;

    const std::string& name() const { return table.name; }
    /// Names it for people, as in "Paddle Lite 2.12 (arm)".
    std::string title() const;

    /// An op is accepted if one of these accepts it.
    std::vector<Teller> tellers(std::string_view format) const;
    /// This is empty for a user's table. `program` is the model's own, or was made from it.
    Caveat caveat(const Model& model, const Program& program, const DataFlow& flow) const;
};

/// Lists the tools, each from its oldest version to its newest, and then Shears' own executor.
const std::vector<Backend>& builtInBackends();

/// Takes NAME, NAME@VERSION, or the path of a table. NAME alone is the newest version that reads `format` directly.
Result<Backend> findBackend(std::string_view text, std::string_view format);

/// Makes a back end of a user's table of ops.
Result<Backend> backendFromFile(const Path& file);

} // namespace shears::backends
