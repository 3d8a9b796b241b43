#pragma once

#include "core/rewrite/literals.h"

#include <map>
#include <set>

namespace shears {

/// Changes of a model, beside its cut. They leave every op and value under its id, so a request holds before and
/// after them.
struct Edits {
    /// The new shapes of the model's inputs.
    std::map<ValueId, Shape> shapes;
    std::map<VariableId, std::string> names;
    /// The new names of those outputs, by position, whose names are not their variables'.
    std::map<std::size_t, std::string> outputNames;
    std::map<std::pair<OpId, std::string>, Attribute> attributes;
    /// The new contents of weights, and of the other values that are frozen.
    std::map<ValueId, Literal> constants;
    std::set<OpId> bypassed;
    bool dropsQuantisation = false;
    /// An empty text removes its key.
    std::map<std::string, MetadataText> metadata;
    /// The inputs and outputs that come first, be they the model's own or a cut's.
    std::vector<ValueId> inputOrder;
    std::vector<ValueId> outputOrder;
    /// Replaces shape arithmetic by constants.
    bool foldsShapes = false;
    /// Folds shapes, and simplifies what is left as it is saved.
    bool simplifies = false;
    /// Names the format to convert to on saving. It is empty for the model's own.
    std::string format;
    /// For ONNX. With 0, conversion chooses one.
    int opset = 0;
    /// Names the back end to adapt the model to on saving, such as "lite:arm@2.12". It is empty for none.
    std::string adaptsTo;

    std::map<std::string, std::string> metadataTexts() const
    {
        std::map<std::string, std::string> texts;
        for (const auto& [key, entry] : metadata) {
            texts.emplace(key, entry.text);
        }
        return texts;
    }

    bool folds() const { return foldsShapes || simplifies; }
    bool changesValues() const { return !constants.empty() || !bypassed.empty() || dropsQuantisation; }
    bool changesTypes() const { return !shapes.empty() || !attributes.empty() || folds() || changesValues(); }
    bool empty() const { return *this == Edits(); }
    bool operator==(const Edits&) const = default;
};

} // namespace shears
