#include "core/formats/checkpoint.h"

#include "core/base/text.h"
#include "core/formats/pickle.h"
#include "core/tensor/rearrange.h"

#include <set>

// A checkpoint is a dictionary of arrays. Those of a static program are under its own names. Those of a layer are under
// their paths, such as "conv1.weight", and either come with the program's names or have a table of those beside them.

namespace shears {
namespace {

using pickle::Object;
using Entries = std::map<std::string_view, const Object*>;

class CheckpointReader {
public:
    explicit CheckpointReader(WeightReader& file) : m_file(file), m_pickle(pickle::parse(file))
    {
        const Entries all = entriesOf(&m_pickle.objects[m_pickle.root]);
        const Entries names = tableIn(all, "StructuredToParameterName@@");
        m_divided = tableIn(all, "UnpackBigParamInfor@@");
        for (auto [key, array] : all) {
            const bool isNamed = array->kind == Object::Kind::Sequence && array->items.size() == 2;
            const Object* name = isNamed ? &itemOf(*array, 0) : names.contains(key) ? names.at(key) : nullptr;
            array = isNamed ? &itemOf(*array, 1) : array;
            require(key.ends_with("@@") ||
                        (array->kind == Object::Kind::Array && pickle::dtypeOf(*array) != DType::Unknown),
                    "holds more than a dictionary of arrays: {} is none", quote(key));
            m_arrays[key] = array;
            if (name != nullptr) {
                m_keys[name->text] = key;
            }
        }
        for (const auto& [key, name] : names) {
            m_keys.emplace(name->text, key);
        }
    }

    /// Gives the type that the checkpoint has for a weight, or none if it lacks the weight.
    std::optional<Type> add(const Variable& weight, Weights& weights)
    {
        const std::string_view key = m_keys.contains(weight.name) ? m_keys[weight.name] : weight.name;
        const auto array = m_arrays.find(key);
        const bool isWhole = array != m_arrays.end() && array->second->kind == Object::Kind::Array;
        if (!isWhole && !m_divided.contains(key)) {
            return std::nullopt;
        }
        const bool staysInFile = isWhole && pickle::isStoredPlainly(*array->second);
        Tensor tensor = staysInFile ? Tensor{pickle::dtypeOf(*array->second), array->second->dims}
                        : isWhole   ? loaded(*array->second)
                                    : joinedFrom(entriesOf(m_divided[key]));
        // numpy has no bfloat16, so Paddle gives it the bits.
        tensor.dtype =
            tensor.dtype == DType::UInt16 && weight.type.dtype == DType::BFloat16 ? DType::BFloat16 : tensor.dtype;
        const auto type = std::make_shared<const Type>(Type{.dtype = tensor.dtype, .shape = shapeOf(tensor.dims)});
        if (staysInFile) {
            weights.records[std::string(weight.name)] = {
                0, array->second->offset, array->second->size, array->second->size, {}, type};
        } else {
            addRecord(weights, weight.name, tensor);
        }
        return *type;
    }

private:
    const Object& itemOf(const Object& object, std::size_t position) const
    {
        return m_pickle.objects[object.items[position]];
    }

    Entries entriesOf(const Object* dictionary) const
    {
        require(dictionary->kind == Object::Kind::Dictionary, "holds more than a dictionary of arrays, or is damaged");
        Entries entries;
        for (std::size_t i = 0; i + 1 < dictionary->items.size(); i += 2) {
            entries[itemOf(*dictionary, i).text] = &itemOf(*dictionary, i + 1);
        }
        return entries;
    }

    Entries tableIn(const Entries& all, std::string_view key) const
    {
        return all.contains(key) ? entriesOf(all.at(key)) : Entries();
    }

    /// One array may be listed under any number of keys, and must not fill the memory that way.
    Tensor loaded(const Object& array)
    {
        constexpr std::uint64_t mostRepeats = 4;
        m_loadedSize += array.size;
        require(m_loadedSize / mostRepeats <= m_file.size(), "holds too many objects");
        return pickle::load(array, m_file);
    }

    /// Before protocol 4 an array of over a gigabyte is written in slices.
    Tensor joinedFrom(const Entries& division)
    {
        require(division.contains("slices") && division.contains("OriginShape"), "is damaged or cut short");
        const auto slices = collect(division.at("slices")->items, [this](pickle::ObjectId name) {
            const auto slice = m_arrays.find(m_pickle.objects[name].text);
            require(slice != m_arrays.end() && slice->second->dims.size() == 1, "is damaged or cut short");
            return loaded(*slice->second);
        });
        const Dims dims = collect(division.at("OriginShape")->items,
                                  [this](pickle::ObjectId size) { return m_pickle.objects[size].integer; });
        require(!slices.empty() && isKnown(dims), "is damaged or cut short");
        const Tensor whole = joined(slices, 0);
        require(whole.count() == product(dims), "is damaged or cut short");
        return whole.reshaped(dims);
    }

    WeightReader& m_file;
    pickle::Pickle m_pickle;
    Entries m_arrays;
    Entries m_divided;
    /// For each name that the program has, its key.
    std::map<std::string_view, std::string_view> m_keys;
    std::uint64_t m_loadedSize = 0;
};

std::set<std::string_view> namesReadByInference(const Program& program)
{
    std::set<std::string_view> names;
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (input.variable && !op.isTraining) {
                names.insert(program.variables[input.variable].name);
            }
        }
    }
    return names;
}

void addRecords(const Program& program, CheckpointReader& checkpoint, Weights& weights)
{
    const std::set<std::string_view> needed = namesReadByInference(program);
    const std::string file = quotePath(weights.location);
    for (const VariableId id : weightsInFileOrder(program)) {
        const Variable& weight = program.variables[id];
        const std::optional<Type> stored = checkpoint.add(weight, weights);
        const bool agrees = stored && (weight.type.dtype == DType::Unknown || weight.type.dtype == stored->dtype) &&
                            (!weight.type.shape || mayBeEqual(dimsOf(*weight.type.shape), dimsOf(*stored->shape)));
        if (!agrees && (stored || needed.contains(weight.name))) {
            weights.records[std::string(weight.name)].problem = weights.problems.size();
            weights.problems.push_back(stored ? say("{} has {} as {}, and the program as {}.", file, quote(weight.name),
                                                    fullText(*stored), fullText(weight.type))
                                              : say("{} lacks the weight {}.", file, quote(weight.name)));
        }
    }
}

} // namespace

Weights indexCheckpoint(const Program& program, WeightSource source)
{
    auto file = WeightReader::openAndStamp(source);
    Weights weights{.layout = Weights::Layout::Combined, .location = source.file, .sources = {source}};
    const Status read = file.and_then([&](WeightReader& reader) {
        return unlessRefused([&] {
                   CheckpointReader checkpoint(reader);
                   addRecords(program, checkpoint, weights);
               })
            .map_error([&](const Error& cause) {
                return Error{say("The checkpoint {} {}.", quotePath(source.file), cause.message)};
            });
    });
    if (!read) {
        weights.problems = {read.error().message};
        weights.records.clear();
        for (const VariableId id : weightsInFileOrder(program)) {
            weights.records.emplace(program.variables[id].name, WeightRecord{.problem = 0});
        }
    }
    return weights;
}

} // namespace shears
