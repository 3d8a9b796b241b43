#include "core/formats/legacy/draft.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/formats/legacy/mender.h"
#include "core/formats/weight_loader.h"
#include "core/tensor/convert.h"

#include <algorithm>

namespace shears::legacy {
namespace {

AttributeType attributeTypeOf(ItemType type, bool isList)
{
    using enum AttributeType;
    // These are in the order of the item types.
    constexpr std::array single{Bool, Int, Long, Float, Double, String};
    constexpr std::array lists{Bools, Ints, Longs, Floats, Doubles, Strings};
    return (isList ? lists : single)[static_cast<std::size_t>(type)];
}

void addMissingOutput(const Mends::AddOutput& wanted, Mender& mender)
{
    Program& program = mender.program();
    Op& op = program.ops[wanted.op];
    std::erase_if(op.outputs, [&wanted](const Output& old) { return old.slot == wanted.slot && !old.variable; });
    if (std::ranges::count(op.outputs, wanted.slot, &Output::slot) == 0) {
        const VariableId variable = mender.declare(fmt::format("{}.{}", op.type, wanted.slot),
                                                   {.dtype = wanted.dtype, .shape = Shape{Dimension()}}, op.block);
        op.outputs.push_back({.slot = program.keep(wanted.slot), .variable = variable});
    }
}

/// Changes how weights reach the ops that read them. Those ops stay as they are: the name now is that of a result.
class WeightMender {
public:
    WeightMender(const Model& source, const Program& original, Mender& mender)
        : m_original(original),
          m_mender(mender),
          m_loader(source),
          m_weights(source.weights),
          m_isRead(original.variables.size(), false),
          m_isWritten(original.variables.size(), false)
    {
        for (const Op& op : original.ops) {
            for (const Input& input : op.inputs) {
                if (input.variable) {
                    m_isRead[input.variable] = true;
                }
            }
            for (const Output& output : op.outputs) {
                if (output.variable) {
                    m_isWritten[output.variable] = true;
                }
            }
        }
    }

    Status storeAsFloats(VariableId id)
    {
        if (!turnIntoResult(id)) {
            return {};
        }
        const Variable& weight = m_original.variables[id];
        const Type floats{.dtype = DType::Float32, .shape = weight.type.shape};
        const VariableId stored = m_mender.declare(fmt::format("{}.float32", weight.name), floats, topBlock);
        Variable& variable = m_mender.program().variables[stored];
        variable.isWeight = variable.isPersistent = true;
        if (m_weights.found()) {
            const auto tensor = m_loader.load(weight);
            SHEARS_TRY(tensor);
            addRecord(m_weights, variable.name, converted(*tensor, DType::Float32));
        }
        // `paddle.jit.load` makes the gradient of this op, and fails without `use_mkldnn`.
        m_mender.putFirst(m_mender.makeOp("cast", stored, id,
                                          {{"use_mkldnn", AttributeType::Bool, {false}},
                                           {"in_dtype", AttributeType::Int, {dtypeCode(DType::Float32)}},
                                           {"out_dtype", AttributeType::Int, {dtypeCode(weight.type.dtype)}}}));
        return {};
    }

    void make(VariableId id)
    {
        const Type& type = m_original.variables[id].type;
        if (!type.shape || !turnIntoResult(id)) {
            return;
        }
        const auto sizes = collect(*type.shape, [](const Dimension& dimension) { return Scalar(dimension.size); });
        m_mender.putFirst(m_mender.makeOp("fill_constant", {}, id,
                                          {{"shape", AttributeType::Longs, sizes},
                                           {"dtype", AttributeType::Int, {dtypeCode(type.dtype)}},
                                           {"value", AttributeType::Float, {0.0}},
                                           {"str_value", AttributeType::String, {std::string("0")}},
                                           {"force_cpu", AttributeType::Bool, {false}}}));
    }

    Weights finish() { return std::move(m_weights); }

private:
    /// Tells whether an op must now write it. One that nothing reads goes, and one that keeps a state stays a weight.
    bool turnIntoResult(VariableId id)
    {
        Variable& variable = m_mender.program().variables[id];
        if (m_isWritten[id] || !variable.isWeight || (m_isRead[id] && variable.block != topBlock)) {
            return false;
        }
        variable.isWeight = variable.isPersistent = false;
        if (!m_isRead[id]) {
            m_mender.undeclare(id);
        }
        return m_isRead[id];
    }

    const Program& m_original;
    Mender& m_mender;
    WeightLoader m_loader;
    Weights m_weights;
    Table<VariableId, bool> m_isRead;
    Table<VariableId, bool> m_isWritten;
};

} // namespace

Result<MendedModel> LegacyFormat::mend(const Model& source, const Program& program, const Mends& mends) const
{
    Mender mender(program);
    for (const auto& [op, attribute, type] : mends.attributes) {
        mender.setAttribute(op, {attribute.name, attributeTypeOf(type, attribute.isList), attribute.items});
    }
    for (const Mends::AddOutput& output : mends.outputs) {
        addMissingOutput(output, mender);
    }
    WeightMender weights(source, program, mender);
    for (const VariableId weight : mends.made) {
        weights.make(weight);
    }
    for (const VariableId weight : mends.storedAsFloats) {
        SHEARS_TRY(weights.storeAsFloats(weight));
    }
    widen(program, mends.widened, mender);
    return mender.finish(
        {source.programFile, source.textForm, {}, weights.finish(), source.sideFiles, source.unpacked});
}

} // namespace shears::legacy
