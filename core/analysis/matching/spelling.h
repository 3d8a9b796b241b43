#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/analysis/matching/settings.h"
#include "core/tensor/dims.h"

// An op's type, slots and attributes: as its file has them, or in terms that legacy and PIR share.

namespace shears::compare {

/// Tells an op's results apart. The items of a list have consecutive labels.
using Label = std::uint32_t;

struct Spelling {
    struct Read {
        std::string port;
        ValueId value;
    };

    struct Written {
        Label label = 0;
        ValueId value;
    };

    /// The reads of one port follow each other.
    std::vector<Read> reads;
    std::vector<Written> results;
    std::vector<Attribute> attributes;
};

/// Returns the name that both formats' forms of an op go by.
std::string_view sharedKind(const Op& op, const OpDefinition& definition);

Spelling spellAsWritten(const Program& program, const DataFlow& flow, OpId op);
Spelling spellInSharedTerms(const Program& program, const DataFlow& flow, OpId op);

/// Brings the values of attributes into the one form of several that mean the same. `operand` has the sizes of
/// the op's first operand, if those are known.
void normalise(std::string_view kind, const Dims& operand, std::vector<Attribute>& attributes);

} // namespace shears::compare
