#pragma once

#include "core/formats/supplement.h"
#include "core/program/model.h"

#include <map>

namespace shears::compare {

/// What a model holds beside its ops' attributes and its weights, in a form that can be held against another's.
class Supplements {
public:
    static Result<Supplements> of(const Model& model);

    /// Lists the differences as clauses. With no ops, they are those of the models as a whole.
    std::vector<std::string> differences(OpId own, const Supplements& other, OpId counterpart) const;
    /// Holds a digest for each weight that cannot be loaded as numbers.
    const std::map<VariableId, std::uint64_t>& weights() const { return m_weights; }

private:
    std::map<OpId, std::map<std::string, Supplement>> m_byOp;
    std::map<VariableId, std::uint64_t> m_weights;
};

} // namespace shears::compare
