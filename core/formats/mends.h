#pragma once

#include "core/program/model.h"

#include <set>

namespace shears {

/// Other ways of spelling the same program, for runtimes that take only some of them.
struct Mends {
    struct SetAttribute {
        OpId op;
        Attribute attribute;
        ItemType type = ItemType::Int32;
    };

    /// Nothing reads the new result.
    struct AddOutput {
        OpId op;
        std::string slot;
        DType dtype = DType::Unknown;
    };

    std::vector<SetAttribute> attributes;
    std::vector<AddOutput> outputs;
    /// These 0-d tensors get the shape [1], wherever that does not show in a result.
    std::set<VariableId> widened;
    /// These weights are stored as floats, and cast to their own type when the model runs.
    std::set<VariableId> storedAsFloats;
    /// These weights have no elements, so an op can make them.
    std::set<VariableId> made;

    void add(const Mends& more)
    {
        attributes.insert(attributes.end(), more.attributes.begin(), more.attributes.end());
        outputs.insert(outputs.end(), more.outputs.begin(), more.outputs.end());
        widened.insert(more.widened.begin(), more.widened.end());
        storedAsFloats.insert(more.storedAsFloats.begin(), more.storedAsFloats.end());
        made.insert(more.made.begin(), more.made.end());
    }
};

struct MendedModel {
    /// It has the same inputs and outputs, and computes the same values.
    Model model;
    /// For each op, the op of the given program that it stands for or serves, or none.
    Table<OpId, OpId> origins;

    /// Takes the origins one step further back. `earlier` has those of the given program's ops.
    void traceThrough(const Table<OpId, OpId>& earlier)
    {
        for (OpId& origin : origins) {
            origin = origin ? earlier[origin] : OpId();
        }
    }
};

} // namespace shears
