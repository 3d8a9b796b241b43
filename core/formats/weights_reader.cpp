#include "core/formats/weights_reader.h"

#include "core/base/text.h"
#include "core/formats/file_kind.h"
#include "core/formats/legacy/types.h"
#include "core/formats/wire.h"

#include <algorithm>
#include <bit>

namespace shears {
namespace {

static_assert(std::endian::native == std::endian::little, "Paddle's records are little-endian");

/// Walks over records. After the first fault, every read gives 0.
class RecordScanner {
public:
    enum class Fault { None, CutShort, Malformed };

    explicit RecordScanner(WeightReader& reader, std::uint64_t offset = 0) : m_reader(reader), m_offset(offset) {}

    Fault fault() const { return m_fault; }
    std::uint64_t remaining() const { return m_reader.size() - m_offset; }

    /// `stored` gets the type that the record states.
    WeightRecord scan(TypeKind kind, Type& stored)
    {
        WeightRecord record{.offset = m_offset};
        if (kind == TypeKind::Vocabulary) {
            for (auto entries = take<std::uint64_t>(); entries > 0 && m_fault == Fault::None; --entries) {
                skip(take<std::uint64_t>());
                skip(sizeof(std::int32_t));
            }
            record.payloadSize = m_offset - record.offset;
        } else {
            expect(take<std::uint32_t>() == 0);
            if (kind == TypeKind::SelectedRows) {
                skip(take<std::uint64_t>(), sizeof(std::int64_t));
                skip(sizeof(std::int64_t));
            } else {
                skipLod();
            }
            record.payloadSize = scanTensor(stored);
        }
        record.size = m_offset - record.offset;
        return record;
    }

private:
    void expect(bool condition, Fault fault = Fault::Malformed)
    {
        if (!condition && m_fault == Fault::None) {
            m_fault = fault;
        }
    }

    void read(char* into, std::size_t count)
    {
        const std::uint64_t start = m_offset;
        skip(count);
        expect(m_fault != Fault::None || m_reader.read(start, into, count), Fault::CutShort);
    }

    template <typename T>
    T take()
    {
        T value = 0;
        read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    void skip(std::uint64_t count, std::uint64_t sizeOfEach = 1)
    {
        expect(count <= remaining() / sizeOfEach, Fault::CutShort);
        m_offset += m_fault == Fault::None ? count * sizeOfEach : 0;
    }

    void skipLod()
    {
        constexpr std::uint64_t mostLevels = 64;
        auto levels = take<std::uint64_t>();
        expect(levels <= mostLevels);
        for (; levels > 0 && m_fault == Fault::None; --levels) {
            skip(take<std::uint64_t>());
        }
    }

    std::uint64_t scanTensor(Type& stored)
    {
        constexpr std::uint32_t longestDescription = 4096;
        expect(take<std::uint32_t>() == 0);
        const auto length = take<std::uint32_t>();
        expect(length <= longestDescription);
        std::string description(std::min(length, longestDescription), '\0');
        read(description.data(), description.size());
        expect(wire::parse(m_tensor, description));
        stored = legacy::decodeTensor(m_tensor);
        expect(elementSize(stored.dtype) > 0);
        expect(std::ranges::none_of(*stored.shape, [](const Dimension& dimension) { return dimension.size < 0; }));

        // A double is exact far beyond any file's size, and cannot overflow.
        const double bytes = estimatedBytes(stored, 0);
        expect(bytes <= static_cast<double>(remaining()), Fault::CutShort);
        const std::uint64_t payload = m_fault == Fault::None ? static_cast<std::uint64_t>(bytes) : 0;
        skip(payload);
        return payload;
    }

    WeightReader& m_reader;
    std::uint64_t m_offset;
    Fault m_fault = Fault::None;
    proto::VarType::TensorDesc m_tensor;
};

bool agrees(const Type& declared, const Type& stored)
{
    if (declared.kind == TypeKind::Vocabulary) {
        return true;
    }
    if (declared.dtype != DType::Unknown && declared.dtype != stored.dtype) {
        return false;
    }
    if (!declared.shape || declared.kind == TypeKind::SelectedRows) {
        return true;
    }
    // Paddle 2.5 changed scalars from shape [1] to rank 0, and reads either for the other.
    const Shape one{Dimension{1}};
    const auto fits = [](const Dimension& a, const Dimension& b) { return a.size < 0 || a.size == b.size; };
    return std::ranges::equal(declared.shape->empty() ? one : *declared.shape,
                              stored.shape->empty() ? one : *stored.shape, fits);
}

/// Adds a source that holds the records of `variables`, back to back.
void indexSource(const Program& program, std::span<const VariableId> variables, WeightSource source, Weights& weights)
{
    const auto report = [&](const auto& cause) {
        weights.problems.push_back(fmt::format("{} {}.", quotePath(source.file), cause));
    };
    if (!source.memory) {
        source.stamp = stampOf(source.file).value_or(FileStamp());
    }
    auto reader = WeightReader::open(source);
    if (!reader) {
        weights.problems.push_back(reader.error().message);
        return;
    }
    weights.sources.push_back(source);
    RecordScanner scanner(*reader);
    for (std::size_t i = 0; i < variables.size(); ++i) {
        const Variable& variable = program.variables[variables[i]];
        const bool isAtEnd = scanner.remaining() == 0;
        Type stored;
        WeightRecord record = scanner.scan(variable.type.kind, stored);
        if (scanner.fault() != RecordScanner::Fault::None) {
            const FileKind kind = kindOfFile(source.file).value_or(FileKind::Unknown);
            const std::size_t later = variables.size() - i - 1;
            const std::string others = later > 0 ? say(" and {} more", withThousands(later)) : "";
            if (i == 0 && kind != FileKind::WeightRecords && kind != FileKind::Unknown && !isProgram(kind)) {
                weights.problems.push_back(explainKind(source.file, kind));
            } else if (isAtEnd) {
                report(say("ends too early, and lacks the weight {}{}", quote(variable.name), others));
            } else if (scanner.fault() == RecordScanner::Fault::CutShort) {
                report(say("is cut short, and lacks the weight {}{}", quote(variable.name), others));
            } else {
                report(say("holds no tensor where the weight {} should be", quote(variable.name)));
            }
            return;
        }
        if (!agrees(variable.type, stored)) {
            report(say("holds {} for the weight {}, which the program declares as {}", fullText(stored),
                       quote(variable.name), fullText(variable.type)));
        }
        record.source = weights.sources.size() - 1;
        weights.records.emplace_hint(weights.records.end(), variable.name, record);
    }
    if (scanner.remaining() > 0) {
        const std::string last = variables.empty() ? "none" : quote(program.variables[variables.back()].name);
        report(say("holds {} more than the program's weights (the last is {}), so it belongs to another program",
                   byteSize(scanner.remaining()), last));
    }
}

} // namespace

std::vector<VariableId> weightsInFileOrder(const Program& program)
{
    std::vector<std::pair<std::string_view, VariableId>> named;
    for (const VariableId id : program.variables.ids()) {
        if (program.variables[id].isWeight) {
            named.emplace_back(program.variables[id].name, id);
        }
    }
    std::ranges::stable_sort(named, {}, [](const auto& weight) { return weight.first; });
    std::vector<VariableId> weights;
    for (std::size_t i = 0; i < named.size(); ++i) {
        if (i == 0 || named[i].first != named[i - 1].first) {
            weights.push_back(named[i].second);
        }
    }
    return weights;
}

Weights indexCombinedWeights(const Program& program, WeightSource source)
{
    Weights weights{.layout = Weights::Layout::Combined, .location = source.file};
    indexSource(program, weightsInFileOrder(program), std::move(source), weights);
    return weights;
}

Weights indexWeightFiles(const Program& program, const Path& folder)
{
    Weights weights{.layout = Weights::Layout::PerVariable, .location = folder};
    bool foundAny = false;
    for (const VariableId& id : weightsInFileOrder(program)) {
        const std::string_view name = program.variables[id].name;
        const std::optional<Path> file = fileOfWeight(name);
        if (file && isFile(folder / *file)) {
            foundAny = true;
            indexSource(program, {&id, 1}, {.file = folder / *file}, weights);
        } else {
            weights.problems.push_back(say("The folder {} {} file for the weight {}.",
                                           quotePath(absolutePath(folder.empty() ? "." : folder)),
                                           file ? say("has no") : say("cannot hold a"), quote(name)));
        }
    }
    return foundAny ? weights : Weights();
}

Result<WeightReader> WeightReader::open(const WeightSource& source)
{
    WeightReader reader;
    reader.m_memory = source.memory;
    if (!source.memory) {
        auto file = FileReader::open(source.file);
        if (!file) {
            return fail(file);
        }
        if (file->stamp() != source.stamp) {
            return fail("{} has changed since the model was opened; open the model again.", quotePath(source.file));
        }
        reader.m_file = std::move(*file);
    }
    return reader;
}

bool WeightReader::read(std::uint64_t offset, char* into, std::size_t count)
{
    if (!m_memory) {
        return m_file.read(offset, into, count);
    }
    return offset <= m_memory->size() && m_memory->copy(into, count, static_cast<std::size_t>(offset)) == count;
}

Type storedType(WeightReader& reader, const WeightRecord& record)
{
    Type stored;
    RecordScanner(reader, record.offset).scan(TypeKind::Tensor, stored);
    return stored;
}

std::string denseRecordHeader(const Type& type)
{
    proto::VarType declared;
    legacy::encodeType(type, declared);
    const std::string description = declared.lod_tensor().tensor().SerializeAsString();
    const auto length = static_cast<std::uint32_t>(description.size());
    constexpr std::size_t versionsAndLodCount = 16;
    return std::string(versionsAndLodCount, '\0').append(reinterpret_cast<const char*>(&length), sizeof length) +
           description;
}

} // namespace shears
