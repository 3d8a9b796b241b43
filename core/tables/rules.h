#pragma once

#include "core/program/attribute.h"
#include "core/program/type.h"
#include "core/tables/expression.h"
#include "core/tables/op_table.h"

namespace shears::backends {

/// What a use of an op does to a model, from the least harm to the most.
enum class Harm : std::uint8_t { Differs, Wrong, Fails };

/// Spells it as the command line and the files of rules do.
std::string_view nameOf(Harm harm);

/// A use of an op, or a kind of weight, that a tool is known to fail on or to get wrong. resources/backends/README.md
/// gives the format of their files.
struct Rule {
    enum class Mend : std::uint8_t { None, Set, AddOutput, Widen, StoreAsFloats, Make };

    /// Each is a family with an optional target and version, such as "lite", "lite:x86" or "lite@2.12".
    std::vector<std::string> tools;
    /// A rule without types is about weights.
    std::vector<std::string> types;
    Expression condition;
    Harm harm = Harm::Fails;
    /// These sentences are in English. A rule has no reason if the op merely lacks what `names` has.
    std::string reason;
    std::string remedy;

    Mend mend = Mend::None;
    /// These are the attribute that is set, the output that is added, or the operands and results that are widened.
    std::vector<std::string> names;
    Expression value;
    ItemType itemType = ItemType::Int32;
    bool isList = false;
    DType dtype = DType::Unknown;

    bool isFor(const OpTable& tool) const;
};

/// Spells it as the files of rules do.
std::string_view nameOf(ItemType type);

/// An error is a clause that names the line.
Result<std::vector<Rule>> parseRules(const std::string& text);

/// Lists the rules of resources/backends for one of the built-in tables.
const std::vector<Rule>& rulesOf(const OpTable& tool);

} // namespace shears::backends
