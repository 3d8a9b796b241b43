#pragma once

#include "core/formats/mends.h"
#include "core/tables/knowledge.h"
#include "core/tables/rules.h"

namespace shears::backends {

/// A use in a program that a tool is known to fail on or to get wrong.
struct Finding {
    Harm harm = Harm::Fails;
    /// These sentences say what happens, and what the user can do unless adapting does it.
    std::string reason;
    /// This is what adapting would change, if it can mend the use.
    std::optional<Mends> mends;
};

/// Returns the one that the user should hear of first: of those that keep the model from working, one that adapting
/// would leave.
std::optional<Finding> foremost(std::vector<Finding> findings);

/// Holds a tool's rules against a program.
class Finder {
public:
    /// `program` is the model's own, or was made from it.
    Finder(std::span<const Rule> rules, const Model& model, const Program& program, const DataFlow& flow);

    /// Lists what is found in the op itself and in the weights that it reads.
    std::vector<Finding> at(OpId op) const;
    /// Lists what is found in the weights that no op reads, which a tool loads all the same.
    std::vector<Finding> inUnreadWeights() const;

private:
    void addForWeight(VariableId weight, std::vector<Finding>& findings) const;

    Knowledge m_knowledge;
    std::map<std::string_view, std::vector<const Rule*>> m_opRules;
    std::vector<const Rule*> m_weightRules;
};

} // namespace shears::backends
