#pragma once

#include "core/tables/findings.h"

namespace shears::backends {

/// Finds the tool that a model of this format is to be adapted to. `text` is NAME or NAME@VERSION.
Result<const OpTable*> toolToAdaptTo(std::string_view text, std::string_view format);

struct Adaptation {
    /// There is none if nothing had to be rewritten.
    std::optional<MendedModel> mended;
    /// These are the ops of the given program that had a use rewritten.
    std::set<OpId> ops;
    /// These are the ops of the given program that the tool still lacks, fails on or gets wrong, each with the reason.
    std::map<OpId, std::string> left;
};

/// Rewrites the uses that the tool is known to fail on or to get wrong, as far as that changes no value. `program` is
/// the source's own or was made from it.
Result<Adaptation> adapt(const OpTable& tool, const Model& source, const Program& program);

} // namespace shears::backends
