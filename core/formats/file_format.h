#pragma once

#include "core/formats/locate.h"
#include "core/formats/mends.h"
#include "core/formats/patchwork.h"
#include "core/formats/supplement.h"
#include "core/formats/weights_reader.h"
#include "core/program/model.h"
#include "core/prune/cut_rules.h"
#include "core/tensor/tensor.h"

namespace shears {

/// Where a model is to be saved, and how.
struct Placement {
    Path program;
    /// Set where the user named only a folder. The weights then keep the source's file names and layout.
    bool keepsLayout = false;
    bool programOnly = false;
};

/// The files of a model that is to be saved, by their paths from the program's folder.
struct ModelFiles {
    Patchwork program;
    std::vector<std::pair<Path, Patchwork>> weights;
    /// If a file had one of these names, the program would be opened with that instead of with its own weights.
    std::vector<std::string> rivals;
};

/// A format with its files. Each folder below this one holds one subclass.
class FileFormat : public Format, public CutRules {
public:
    const CutRules& cutRules() const final { return *this; }

    /// That of a program's file, with its dot.
    virtual std::string_view extension() const = 0;
    /// Names the format in a sentence, as in "the legacy format".
    virtual std::string noun() const = 0;
    /// Names the format and the model's version for people, as in "legacy 2.3.0".
    virtual std::string title(const Model& model) const = 0;
    /// Says the same to someone who does not know the formats' names, as in "PaddlePaddle 2.3.0 (.pdmodel)".
    virtual std::string plainTitle(const Model& model) const { return title(model); }
    /// Lists what the file says about itself, such as its producer and its metadata, as keys and their texts.
    virtual std::vector<std::pair<std::string, std::string>> propertiesOf(const Model& /*model*/) const { return {}; }

    /// Reads a program, and no weights from other files than it names. An error is a clause.
    virtual Result<Model> read(WeightSource file, FileKind kind) const = 0;
    /// Indexes the weights in `named`, a file or a folder, or if that is empty those beside the program.
    virtual Status findWeights(Model& model, const FolderIndex& folder, const Path& named) const = 0;
    /// The files that a program takes its weights from, and those that it would take them from if they were there.
    virtual std::vector<Path> weightFilesOf(const Path& program, const FolderIndex& folder) const = 0;
    /// Loads a weight, or a result that its op stores. `reader` keeps a file open from one call to the next.
    virtual Result<Tensor> load(const Model& model, const Variable& variable, WeightReader& reader) const = 0;
    /// Loads the result of an op that stores it, without the search for that op.
    virtual Result<Tensor> loadResult(const Model& model, OpId op) const;
    /// Makes a variable a weight with these contents. An error is a clause.
    virtual Status store(Model& model, VariableId variable, const Tensor& contents) const = 0;
    /// Makes the op that brings a weight into a program, in a format that has such ops.
    virtual std::optional<Op> parameterOp(Program& /*program*/, VariableId /*weight*/) const { return {}; }
    /// Lists the entries of a model's metadata, or gives none in a format that has no metadata.
    virtual std::optional<std::map<std::string, std::string>> metadataOf(const Program& /*program*/) const
    {
        return {};
    }
    /// An empty text removes its key.
    virtual void setMetadata(Program& /*program*/, const std::map<std::string, std::string>& /*entries*/) const {}
    /// Gives the variables of small weights their elements, which may be sizes. A weight that cannot be read has none.
    virtual void readSmallWeights(Model& /*model*/) const {}
    /// An error is a clause.
    virtual Result<std::vector<Supplement>> supplementsOf(const Model& /*model*/) const { return {}; }

    /// Encodes `program`, which was made from the source's. It copies every record that has not changed, and all that
    /// Shears does not know. It fails with `code::badWeight` if a weight that the program needs cannot be copied.
    virtual Result<ModelFiles> write(const Model& source, const Program& program, const Placement& placement) const = 0;
    /// Respells `program`, which is the source's own or was made from it.
    virtual Result<MendedModel> mend(const Model& /*source*/, const Program& /*program*/, const Mends& /*mends*/) const
    {
        return fail("Shears cannot adapt a model in {}.", noun());
    }
};

std::span<const FileFormat* const> allFormats();
/// `name` must be that of a format.
const FileFormat& formatNamed(std::string_view name);
/// `kind` must be that of a program.
const FileFormat& formatOf(FileKind kind);

inline const FileFormat& formatOf(const Program& program)
{
    return static_cast<const FileFormat&>(*program.format);
}

inline tl::unexpected<Error> badWeight(const std::string& problem)
{
    return tl::unexpected(Error{say("Cannot save a weight that is needed: {}", problem), code::badWeight});
}

} // namespace shears
