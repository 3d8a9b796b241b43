#include "core/document/best_shapes.h"
#include "core/document/draft.h"
#include "core/jobs/export/product.h"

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
    std::vector<TensorInfo> infos;
    for (const Endpoint& end : ends) {
        infos.push_back(
            infoOf(end.name.empty() ? labelOf(program, end.value) : std::string(end.name), program.typeOf(end.value)));
    }
    return infos;
}

std::vector<TensorInfo> infosOf(const std::vector<CutEnd>& ends)
{
    std::vector<TensorInfo> infos;
    for (const CutEnd& end : ends) {
        infos.push_back(infoOf(end.name, end.type));
    }
    return infos;
}

} // namespace

struct Request::Data : RequestText {};

struct Cut::Data {
    std::shared_ptr<const Document> document;
    Plan plan;
    std::vector<std::string> warnings;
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
    Shape sizes;
    for (const std::int64_t size : shape) {
        sizes.push_back({size});
    }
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
    return infosOf(m_data->plan.inputs);
}

std::vector<TensorInfo> Cut::outputs() const
{
    return infosOf(m_data->plan.outputs);
}

std::vector<std::string> Cut::unusedFeeds() const
{
    std::vector<std::string> feeds;
    std::ranges::transform(m_data->plan.unusedFeeds, std::back_inserter(feeds), &Pick::source);
    return feeds;
}

std::vector<std::string> Cut::warnings() const
{
    return m_data->warnings;
}

std::filesystem::path Cut::save(const std::filesystem::path& destination, IfExists ifExists) const
{
    if (destination.empty()) {
        throw Error("Cannot save to an empty path.");
    }
    const Destination files =
        orThrow(saveCut(*m_data->document, m_data->plan, destination, {.replace = ifExists == IfExists::Replace}));
    return files.folder / files.program;
}

Model::Model(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

Model Model::open(const std::filesystem::path& path, const std::filesystem::path& weights)
{
    return Model(std::make_shared<const Data>(Data{orThrow(Document::open(path, weights))}));
}

std::string Model::format() const
{
    return std::string(m_data->document->program().format->name);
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
    return m_data->document->warnings();
}

Cut Model::plan(const Request& request) const
{
    std::vector<std::string> warnings;
    const Draft draft =
        orThrow(resolveDraft(*m_data->document, request.m_data ? *request.m_data : Request::Data(), warnings));
    const Document& document = *draft.document;
    Plan plan = orThrow(planWithBestShapes(document, draft.request));
    orThrow(checkInputTypes(plan).map_error([&](const auto& clause) { return document.inFile(clause); }));
    orThrow(document.checkShapes(&plan));
    for (const auto& more : {plan.warnings, document.editWarnings(&plan), document.saveWarnings(&plan)}) {
        warnings.insert(warnings.end(), more.begin(), more.end());
    }
    return Cut(std::make_shared<const Cut::Data>(Cut::Data{draft.document, std::move(plan), std::move(warnings)}));
}

} // namespace v1
} // namespace shears
