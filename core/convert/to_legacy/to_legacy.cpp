#include "core/convert/to_legacy/to_legacy.h"

#include "core/base/text.h"
#include "core/convert/to_legacy/lowering.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/locate.h"
#include "core/formats/weights_reader.h"

#include <algorithm>

namespace shears {
namespace {

/// A reader numbers ops block by block.
Table<OpId, OpId> originsOf(const legacy::Draft& draft)
{
    Table<BlockId, std::vector<OpId>> byBlock(draft.parents.size());
    for (const legacy::DraftOp& op : draft.ops) {
        byBlock[op.block].push_back(op.origin);
    }
    Table<OpId, OpId> origins;
    for (const std::vector<OpId>& ops : byBlock) {
        for (const OpId op : ops) {
            origins.add(op);
        }
    }
    return origins;
}

/// Records are the same in both formats, and saving puts them in the order that Paddle reads.
Result<Weights> weightsFor(const Model& source, const Program& program, const Path& file)
{
    Weights weights{
        source.weights.layout, source.weights.location, source.weights.sources, {}, source.weights.problems};
    if (!weights.found()) {
        return weights;
    }
    if (weights.layout != Weights::Layout::Combined || weights.location.filename() != file.filename()) {
        weights.layout = Weights::Layout::Combined;
        weights.location = file;
    }
    for (const VariableId weight : weightsInFileOrder(program)) {
        const std::string_view name = program.variables[weight].name;
        if (const auto record = source.weights.records.find(name); record != source.weights.records.end()) {
            weights.records.insert(*record);
        } else if (weights.problems.empty()) {
            return fail("Cannot convert {}: its files do not hold the weight {}.", quotePath(source.programFile),
                        quote(name));
        }
    }
    return weights;
}

} // namespace

Result<Conversion> toLegacy(const Model& source, const Program& program)
{
    Conversion conversion;
    Model& model = conversion.model;
    if (program.format == &legacy::format) {
        model.program = program;
        for (const OpId op : program.ops.ids()) {
            conversion.origins.add(op);
        }
        conversion.warnings.emplace_back(say("The program is legacy already, so its ops stay as they are."));
    } else if (source.kind == FileKind::PirProgram) {
        convert::Lowering lowering = convert::lower(program);
        if (!lowering.obstacles.empty()) {
            return Conversion{std::move(lowering.obstacles)};
        }
        auto read = legacy::read(legacy::encode(lowering.draft));
        if (!read) {
            return fail("Cannot convert {}: {}.", quotePath(source.programFile), read.error().message);
        }
        model.program = std::move(*read);
        conversion.origins = originsOf(lowering.draft);
        conversion.warnings = std::move(lowering.warnings);
    } else {
        return fail("Cannot convert {}: only Paddle's models have a legacy form.", quotePath(source.programFile));
    }

    // OpenVINO finds a model only as NAME.pdmodel beside NAME.pdiparams.
    const std::string stem = source.programFile.filename() == "__model__" ? "model" : stemOf(source.programFile);
    const Path folder = source.programFile.parent_path();
    model.programFile = folder / toPath(stem + ".pdmodel");
    model.sideFiles = source.sideFiles;
    auto weights = weightsFor(source, model.program, folder / toPath(stem + ".pdiparams"));
    SHEARS_TRY(weights);
    model.weights = std::move(*weights);
    return conversion;
}

} // namespace shears
