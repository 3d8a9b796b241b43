#pragma once

#include "core/formats/file_format.h"

namespace shears {

/// What Paddle's two formats share, which is how their weights are stored.
class PaddleFormat : public FileFormat {
public:
    std::unique_ptr<ShapeRules> shapeRules(const Program& program) const final;
    Status findWeights(Model& model, const FolderIndex& folder, const Path& named) const final;
    std::vector<Path> weightFilesOf(const Path& program, const FolderIndex& folder) const final;
    Result<Tensor> load(const Model& model, const Variable& weight, WeightReader& reader) const final;
    Status store(Model& model, VariableId variable, const Tensor& contents) const final;
    void readSmallWeights(Model& model) const final;
    Result<ModelFiles> write(const Model& source, const Program& program, const Placement& placement) const final;

protected:
    /// Gives the bytes of the program's file. An error is a clause.
    virtual Result<std::string> encode(const Model& source, const Program& program,
                                       const Placement& placement) const = 0;
    /// Text comes without its byte order mark.
    static Result<std::string> contentOf(const WeightSource& file);
};

} // namespace shears
