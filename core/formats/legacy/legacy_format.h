#pragma once

#include "core/formats/paddle_format.h"

namespace shears::legacy {

/// Ops pass values by name, and may write a name again.
class LegacyFormat final : public PaddleFormat {
public:
    std::string_view name() const override { return "legacy"; }
    std::string_view extension() const override { return ".pdmodel"; }
    std::string noun() const override { return say("the legacy format"); }
    std::string title(const Model& model) const override;
    std::string plainTitle(const Model& model) const override;
    Result<Model> read(WeightSource file, FileKind kind) const override;
    void resolve(Op& op) const override;
    std::string_view spell(const OpDefinition& definition) const override { return definition.legacy; }
    std::vector<Attribute> decodeAttributes(const Op& op) const override;
    std::optional<ItemType> itemTypeOf(const Op& op, std::string_view attribute) const override;
    std::optional<std::pair<ItemType, bool>> possibleAttribute(const Op& op, std::string_view name) const override;
    void followOperandTypes(Program& program, OpId op) const override;
    Result<MendedModel> mend(const Model& source, const Program& program, const Mends& mends) const override;

    Status walkAsPaddle(const Program& program, const Request& request, std::span<const Pick> targets,
                        Plan& plan) const override;
    void assignNames(const Program& program, const DataFlow& flow, Plan& plan) const override;
    Result<std::unique_ptr<VariableMap>> mapVariables(const Program& program, const Plan& plan,
                                                      const Table<BlockId, BlockId>& blocks,
                                                      Program& pruned) const override;
    Endpoint addBlockOutput(Program& program, VariableId variable, std::string_view suggested) const override;
    Result<std::optional<Program>> guardAgainstPasses(const Program& made, const Program& opened) const override;

private:
    Result<std::string> encode(const Model& source, const Program& program, const Placement& placement) const override;
    bool encodeConstant(Program& program, const Op& old, Op& constant, const Type& type,
                        std::span<const double> elements) const override;
};

/// Makes the slots of each loop and branch list what its blocks now read and write outside themselves. Paddle's
/// executor frees a variable that a block reads if the owner does not list it.
void rebuildOwnerSlots(Program& program);

} // namespace shears::legacy
