#include "core/base/text.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/skeleton.h"
#include "core/platform/links.h"
#include "core/platform/system.h"

#include <set>
#include <unordered_map>

namespace shears::onnx {
namespace {

/// Gives the same text for every spelling of a path. Refuses one that leads out of the folder, on any system.
std::string normalLocation(const std::string& location)
{
    std::string portable = location;
    std::ranges::replace(portable, '\\', '/');
    const bool isPlain = printable(portable) == portable &&
                         portable.substr(std::min<std::size_t>(portable.size(), 1), 1) != ":" &&
                         std::ranges::all_of(toPath(portable), isOrdinaryName);
    const Path path = isPlain ? toPath(portable).lexically_normal() : Path();
    require(!location.empty(), "some of its data is external, but it does not say where");
    require(path.has_filename() && !path.has_root_path() && *path.begin() != ".." && path != ".",
            "it keeps data in {}, which is not a file in its own folder", quote(location));
    std::string normal = toUtf8(path);
    std::ranges::replace(normal, '\\', '/');
    return normal;
}

void addDataFile(Weights& weights, const std::string& location)
{
    const Path program = weights.sources.front().file;
    const Path file = program.parent_path() / toPath(location);
    const auto stamp = stampOf(file);
    if (weights.sources.front().memory || !isFile(file) || !stamp) {
        weights.absent.push_back(location);
        return;
    }
    // A download cache links both the program and its data into one store.
    require(liesWithin(file, program.parent_path()) || liesWithin(file, resolvedPath(program).parent_path()),
            "it keeps data in {}, which is a link that leads out of its folder", quote(location));
    weights.sources.push_back({.file = file, .stamp = *stamp, .listedAs = location});
}

void addDataFiles(const Program& program, Weights& weights)
{
    std::vector<std::pair<External, std::string_view>> externals;
    std::set<std::string> locations;
    // This walk also finds any damage that a save would meet.
    for (const std::string_view tensor : recordsIn(Message::Model, program.source, Message::Tensor)) {
        if (auto external = externalOf(tensor)) {
            locations.insert(normalLocation(external->location));
            externals.emplace_back(std::move(*external), fieldOf(tensor, proto::TensorProto::kNameFieldNumber).bytes);
        }
    }
    for (const std::string& location : locations) {
        addDataFile(weights, location);
    }
    for (const auto& [external, name] : externals) {
        const auto range = rangeOf(external, weights);
        const std::uint64_t size = range ? weights.sources[range->source].stamp.size : 0;
        if (range && (range->offset > size || range->size > size - range->offset)) {
            weights.problems.push_back(say("{} ends before the tensor {} does; copy or export it again.",
                                           quotePath(weights.sources[range->source].file), quote(name)));
        }
    }
}

std::uint64_t payloadSizeOf(std::string_view record)
{
    const auto tensor = parsed<proto::TensorProto>(record);
    std::uint64_t text = 0;
    for (const std::string& element : tensor.string_data()) {
        text += element.size();
    }
    return rawSize(typeOf(tensor)).value_or(text);
}

WeightRecord recordOf(const Variable& weight, const Weights& weights)
{
    const wire::Field field = asField(weight.source);
    if (field.number == proto::GraphProto::kSparseInitializerFieldNumber) {
        return {.payloadSize =
                    payloadSizeOf(fieldOf(field.bytes, proto::SparseTensorProto::kValuesFieldNumber).bytes) +
                    payloadSizeOf(fieldOf(field.bytes, proto::SparseTensorProto::kIndicesFieldNumber).bytes)};
    }
    WeightRecord record = rawRangeOf(field.bytes, weights).value_or(WeightRecord());
    record.payloadSize = payloadSizeOf(field.bytes);
    return record;
}

void addRecords(const Program& program, Weights& weights)
{
    std::unordered_map<std::string_view, int> uses;
    for (const Variable& variable : program.variables) {
        if (variable.isWeight) {
            ++uses[variable.name];
        }
    }
    for (const VariableId id : program.variables.ids()) {
        // Two blocks may each have a weight of one name, and neither must pass for the other.
        if (const Variable& variable = program.variables[id]; variable.isWeight) {
            weights.records.emplace(uses[variable.name] > 1 ? fmt::format("{}@{}", variable.name, id.get())
                                                            : std::string(variable.name),
                                    recordOf(variable, weights));
        }
    }
}

} // namespace

/// This finds the data files without reading the graph. A damaged model names none.
std::vector<Path> OnnxFormat::weightFilesOf(const Path& program, const FolderIndex& folder) const
{
    WeightSource source{.file = program};
    auto reader = WeightReader::openAndStamp(source);
    std::set<std::string> locations;
    std::ignore = unlessRefused([&] {
        const std::string skeleton = reader ? readSkeleton(*reader) : "";
        for (const std::string_view tensor : recordsIn(Message::Model, skeleton, Message::Tensor)) {
            if (const auto external = externalOf(tensor)) {
                locations.insert(normalLocation(external->location));
            }
        }
    });
    return collect(locations, [&](const std::string& location) { return folder.path() / toPath(location); });
}

std::optional<WeightRecord> rangeOf(const External& external, const Weights& weights)
{
    const std::string location = normalLocation(external.location);
    // They are sorted, after the program's own file, which has no such name.
    const auto source = std::ranges::lower_bound(weights.sources, location, {}, &WeightSource::listedAs);
    if (source == weights.sources.end() || source->listedAs != location) {
        return std::nullopt;
    }
    const std::uint64_t size =
        external.length.value_or(source->stamp.size - std::min(external.offset, source->stamp.size));
    return WeightRecord{static_cast<std::size_t>(source - weights.sources.begin()), external.offset, size, size};
}

std::optional<WeightRecord> rawRangeOf(std::string_view tensor, const Weights& weights)
{
    if (const auto external = externalOf(tensor)) {
        return rangeOf(*external, weights);
    }
    const std::vector<wire::Field> holes = fieldsOf(tensor, holeField);
    const Hole hole = holes.size() == 1 ? holeIn(holes.front()) : Hole();
    const bool isRaw = hole.number == proto::TensorProto::kRawDataFieldNumber ||
                       (hole.number == proto::TensorProto::kFloatDataFieldNumber &&
                        fieldOf(tensor, proto::TensorProto::kFloatDataFieldNumber).number == 0);
    return isRaw ? std::optional(hole.range) : std::nullopt;
}

Weights indexWeights(const Program& program, WeightSource file, std::vector<WeightSource> data)
{
    Weights weights{.location = file.file, .sources = {std::move(file)}};
    if (data.empty()) {
        addDataFiles(program, weights);
    }
    std::ranges::move(data, std::back_inserter(weights.sources));
    addRecords(program, weights);
    const bool isWhole = !weights.records.empty() && weights.absent.empty();
    weights.layout = isWhole ? Weights::Layout::Listed : Weights::Layout::Missing;
    return weights;
}

} // namespace shears::onnx
