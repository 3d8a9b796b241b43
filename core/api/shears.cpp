#include "core/jobs/export/save.h"
#include "core/program/format.h"

#include <algorithm>

// Last, because from here on `Model`, `Request` and `Error` would be ambiguous in the core's headers.
#include <shears/shears.h>

namespace shears {
inline namespace v1 {
namespace {

using Flag = RequestText::Flag;

template <typename T>
T orThrow(Result<T> result)
{
    if (!result) {
        throw Error(result.error().message);
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

TensorInfo infoOf(std::string name, const Type& type)
{
    TensorInfo info{.name = std::move(name), .dtype = std::string(nameOf(type.dtype)), .lodLevel = type.lodLevel};
    if (type.shape) {
        std::ranges::transform(*type.shape, std::back_inserter(info.shape.emplace()), &Dimension::size);
    }
    return info;
}

std::vector<TensorInfo> infosOf(const Program& program, const std::vector<Endpoint>& ends)
{
    return collect(ends, [&](const Endpoint& end) {
        return infoOf(end.name.empty() ? labelOf(program, end.value) : std::string(end.name),
                      program.typeOf(end.value));
    });
}

std::vector<TensorInfo> infosOf(const std::vector<CutEnd>& ends)
{
    return collect(ends, [&](const CutEnd& end) { return infoOf(end.name, end.type); });
}

std::vector<std::string> sentencesOf(const Diagnostics& diagnostics)
{
    return collect(abridged(diagnostics), &Diagnostic::message);
}

Save planSave(const Export& prepared, const Path& destination, Contents contents)
{
    if (destination.empty()) {
        throw Error("Cannot save to an empty path.");
    }
    return orThrow(Save::plan(prepared, {.model = destination, .programOnly = contents == Contents::ProgramOnly}));
}

} // namespace

struct Request::Data : RequestText {};

struct Cut::Data {
    Export prepared;
};

struct Model::Data {
    std::shared_ptr<const Document> document;
};

/// Copies of a request share their data until one of them changes.
Request::Data& Request::change()
{
    if (m_data.use_count() != 1) {
        m_data = std::make_shared<Data>(m_data ? *m_data : Data());
    }
    return *m_data;
}

Request& Request::feed(std::string variable)
{
    change().flags.emplace_back(Flag::Feed, std::move(variable));
    return *this;
}

Request& Request::feed(std::string variable, const std::string& dtype, const std::vector<std::int64_t>& shape)
{
    const auto sizes = collect(shape, [&](std::int64_t size) { return Dimension{size}; });
    change().flags.emplace_back(Flag::DType, variable + "=" + dtype);
    change().flags.emplace_back(Flag::Shape, variable + "=" + shapeArgument(sizes));
    return feed(std::move(variable));
}

Request& Request::target(std::string variable)
{
    change().flags.emplace_back(Flag::Target, std::move(variable));
    return *this;
}

Request& Request::startAt(std::string op)
{
    change().flags.emplace_back(Flag::StartAt, std::move(op));
    return *this;
}

Request& Request::before(std::string op)
{
    change().flags.emplace_back(Flag::Before, std::move(op));
    return *this;
}

Request& Request::keepOutputs()
{
    change().keepOutputs = true;
    return *this;
}

Request& Request::forInference()
{
    change().forInference = true;
    return *this;
}

Cut::Cut(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

std::vector<TensorInfo> Cut::inputs() const
{
    return infosOf(m_data->prepared.plan->inputs);
}

std::vector<TensorInfo> Cut::outputs() const
{
    return infosOf(m_data->prepared.plan->outputs);
}

std::vector<std::string> Cut::unusedFeeds() const
{
    return collect(m_data->prepared.plan->unusedFeeds, &Pick::source);
}

std::vector<std::string> Cut::warnings() const
{
    return sentencesOf(m_data->prepared.diagnostics);
}

std::filesystem::path Cut::save(const std::filesystem::path& destination, IfExists ifExists) const
{
    return save(destination, ifExists, Contents::WithWeights);
}

std::filesystem::path Cut::save(const std::filesystem::path& destination, IfExists ifExists, Contents contents) const
{
    const Save save = planSave(m_data->prepared, destination, contents);
    orThrow(save.commit(ifExists == IfExists::Replace));
    return save.programs().front();
}

Files Cut::files(const std::filesystem::path& destination, Contents contents) const
{
    const FileChanges changes = planSave(m_data->prepared, destination, contents).changes();
    return {changes.written, changes.replaced, changes.removed, sentencesOf(changes.diagnostics)};
}

Model::Model(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

Model Model::open(const std::filesystem::path& path, const std::filesystem::path& weights)
{
    return Model(std::make_shared<const Data>(Data{orThrow(Document::open(path, weights))}));
}

std::string Model::format() const
{
    return std::string(m_data->document->program().format->name());
}

std::vector<TensorInfo> Model::inputs() const
{
    const Program& program = m_data->document->program();
    return infosOf(program, program.inputs);
}

std::vector<TensorInfo> Model::outputs() const
{
    const Program& program = m_data->document->program();
    return infosOf(program, program.outputs);
}

std::vector<std::string> Model::warnings() const
{
    return sentencesOf(m_data->document->warnings());
}

Cut Model::plan(const Request& request) const
{
    Diagnostics warnings;
    const Draft draft =
        orThrow(resolveDraft(*m_data->document, request.m_data ? *request.m_data : Request::Data(), warnings));
    Export prepared = orThrow(prepareExport(draft, {}));
    prepared.diagnostics.insert(prepared.diagnostics.begin(), warnings.begin(), warnings.end());
    return Cut(std::make_shared<const Cut::Data>(Cut::Data{std::move(prepared)}));
}

} // namespace v1
} // namespace shears
