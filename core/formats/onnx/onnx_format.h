#pragma once

#include "core/formats/file_format.h"

namespace shears::onnx {

/// Each value is written once, under a name of its own, and an input or output is the value of that name.
class OnnxFormat final : public FileFormat {
public:
    std::string_view name() const override { return "onnx"; }
    std::string_view extension() const override { return ".onnx"; }
    std::string noun() const override { return "ONNX"; }
    std::string title(const Model& model) const override { return "ONNX, " + model.program.version; }
    Result<Model> read(WeightSource file, FileKind kind) const override;
    std::unique_ptr<ShapeRules> shapeRules(const Program& program) const override;
    void resolve(Op& op) const override;
    std::vector<Attribute> decodeAttributes(const Op& op) const override;
    std::optional<std::pair<ItemType, bool>> possibleAttribute(const Op& op, std::string_view name) const override;
    bool storesResult(const Op& op) const override { return op.type == "Constant"; }
    std::optional<Program> functionCalledBy(const Program& model, const Op& op) const override;
    bool canBeEnd(const Type& /*type*/) const override { return true; }
    bool checksUntakenArms() const override { return true; }
    void enterTestMode(Op& op) const override;

    std::vector<ValueId> requiredResults(const Program& program, const Plan& plan, OpId op) const override;
    Status applyStatedType(const Pick& target, CutEnd& output) const override;
    void assignNames(const Program& program, const DataFlow& flow, Plan& plan) const override;
    Diagnostics checkEndTypes(const Plan& plan) const override;
    Endpoint addBlockOutput(Program& program, VariableId variable, std::string_view suggested) const override;

    Status findWeights(Model& model, const FolderIndex& folder, const Path& named) const override;
    std::vector<Path> weightFilesOf(const Path& program, const FolderIndex& folder) const override;
    Result<Tensor> load(const Model& model, const Variable& variable, WeightReader& reader) const override;
    Result<Tensor> loadResult(const Model& model, OpId op) const override;
    Status store(Model& model, VariableId variable, const Tensor& contents) const override;
    std::optional<std::map<std::string, std::string>> metadataOf(const Program& program) const override;
    void setMetadata(Program& program, const std::map<std::string, std::string>& entries) const override;
    std::vector<std::pair<std::string, std::string>> propertiesOf(const Model& model) const override;
    Result<std::vector<Supplement>> supplementsOf(const Model& model) const override;
    Result<ModelFiles> write(const Model& source, const Program& program, const Placement& placement) const override;

private:
    bool encodeConstant(Program& program, const Op& old, Op& constant, const Type& type,
                        std::span<const double> elements) const override;
};

/// Reads a local function's body as a program of its own, whose text points into the record.
Program readFunction(std::string_view function);

} // namespace shears::onnx
