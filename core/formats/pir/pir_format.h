#pragma once

#include "core/formats/paddle_format.h"

namespace shears::pir {

/// Each result has an id of its own, and only inputs, weights and outputs have names.
class PirFormat final : public PaddleFormat {
public:
    std::string_view name() const override { return "pir"; }
    std::string_view extension() const override { return ".json"; }
    std::string noun() const override { return say("Paddle 3's JSON format"); }
    std::string title(const Model& model) const override
    {
        return model.program.version.empty() ? "PIR" : "PIR " + model.program.version;
    }
    std::string plainTitle(const Model& /*model*/) const override { return "PaddlePaddle 3 (.json)"; }
    Result<Model> read(WeightSource file, FileKind kind) const override;
    void resolve(Op& op) const override;
    std::string_view spell(const OpDefinition& definition) const override { return definition.pir; }
    std::vector<Attribute> decodeAttributes(const Op& op) const override;
    std::optional<ItemType> itemTypeOf(const Op& op, std::string_view attribute) const override;
    std::optional<std::pair<ItemType, bool>> possibleAttribute(const Op& op, std::string_view name) const override;
    std::optional<Op> parameterOp(Program& program, VariableId weight) const override;
    OpId addOutput(Program& program, VariableId variable) const override;

    void assignNames(const Program& program, const DataFlow& flow, Plan& plan) const override;
    Result<std::optional<Program>> guardAgainstPasses(const Program& made, const Program& opened) const override;

private:
    Result<std::string> encode(const Model& source, const Program& program, const Placement& placement) const override;
    bool encodeConstant(Program& program, const Op& old, Op& constant, const Type& type,
                        std::span<const double> elements) const override;
};

} // namespace shears::pir
