#pragma once

#include "core/formats/file_format.h"

namespace shears {

/// Reads weights as tensors, keeping their file open from one to the next.
class WeightLoader {
public:
    explicit WeightLoader(const Model& model) : m_model(model) {}

    /// Whether load() can give a value without a run: a weight, or a tensor that an op holds.
    bool isStored(ValueId value) const
    {
        const Program& program = m_model.program;
        const Value& stored = program.values[value];
        return stored.origin == Origin::Weight ||
               (stored.writer && program.format->storesResult(program.ops[stored.writer]));
    }

    Result<Tensor> load(const Variable& weight) { return formatOf(m_model.program).load(m_model, weight, m_reader); }
    /// This must be called whenever the model's weights have been added to.
    void close() { m_reader = {}; }

private:
    const Model& m_model;
    WeightReader m_reader;
};

} // namespace shears
