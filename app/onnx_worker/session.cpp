#include "app/onnx_worker/session.h"

#include "core/base/collect.h"
#include "core/platform/child_process.h"
#include "core/platform/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>

namespace shears::ort {
namespace {

using engines::protocol::Channel;
using engines::protocol::Kind;
using engines::protocol::Mode;

/// Gives 0 for strings, and for elements of less than a byte.
std::size_t elementSizeOf(int type)
{
    constexpr std::array<std::size_t, 21> sizes{0, 4, 1, 1, 2, 2, 4, 8, 0, 1, 2, 8, 4, 8, 8, 16, 2, 1, 1, 1, 1};
    return static_cast<std::size_t>(type) < sizes.size() ? sizes[static_cast<std::size_t>(type)] : 0;
}

std::size_t bytesOf(int type, const std::vector<std::int64_t>& dims)
{
    return std::accumulate(dims.begin(), dims.end(), elementSizeOf(type), std::multiplies<std::size_t>());
}

} // namespace

Model::Model(const Path& library, const Path& file, int threads, Mode mode) : m_mode(mode)
{
    // The library begins to report as it loads, before its own switch could be reached.
    setEnvironmentVariable("ORT_DISABLE_TELEMETRY", "1");
    const auto entry = functionInLibrary(library, "OrtGetApiBase");
    if (!entry) {
        throw std::runtime_error(entry.error().message);
    }
    const ApiBase* base = reinterpret_cast<const ApiBase* (*)()>(*entry)();
    m_table = base->table(apiVersion);
    if (m_table == nullptr) {
        throw std::runtime_error(fmt::format("version {} is too old", base->version()));
    }
    const auto* environment = get<Environment*>(createEnv, onlyFatalLogs, "shears");
    check(call(disableTelemetryEvents, environment));
    m_allocator = get<Allocator*>(getAllocatorWithDefaultOptions);
    auto* options = get<Options*>(createSessionOptions);
    check(call(setIntraOpNumThreads, options, threads));
    if (mode != Mode::Optimised) {
        check(call(setSessionGraphOptimizationLevel, options, noOptimisation));
    }
    if (mode >= Mode::Timed) {
        check(call(enableProfiling, options, file.c_str()));
    }
    m_session = get<Session*>(createSession, environment, file.c_str(), options);
}

void Model::check(const Status* status) const
{
    if (status != nullptr) {
        throw std::runtime_error(call(getErrorMessage, status));
    }
}

Model::SharedValue Model::owned(Value* value) const
{
    return {value, [this](Value* own) { call(releaseValue, own); }};
}

Model::SharedValue Model::takeTensor(Channel& channel) const
{
    const auto type = channel.take<int>();
    const auto dims = channel.takeList<std::vector<std::int64_t>>();
    SharedValue tensor = owned(get<Value*>(createTensor, m_allocator, dims.data(), dims.size(), type));
    channel.read(get<void*>(getTensorMutableData, tensor.get()), bytesOf(type, dims));
    return tensor;
}

std::vector<Model::SharedValue> Model::runOnce(const Inputs& inputs, const std::vector<std::string>& outputs) const
{
    const auto names = collect(inputs, [](const auto& input) { return input.first.c_str(); });
    const auto values = collect(inputs, [](const auto& input) -> const Value* { return input.second.get(); });
    const auto wanted = collect(outputs, &std::string::c_str);
    std::vector<Value*> results(outputs.size());
    check(call(ort::run, m_session, nullptr, names.data(), values.data(), values.size(), wanted.data(), wanted.size(),
               results.data()));
    return collect(results, [this](Value* result) { return owned(result); });
}

std::vector<Model::SharedValue> Model::run(const Inputs& inputs, const std::vector<std::string>& outputs) const
{
    if (m_mode == Mode::TimedWarm) {
        runOnce(inputs, outputs);
    }
    return runOnce(inputs, outputs);
}

Model::Layout Model::layoutOf(const Value* tensor) const
{
    const std::shared_ptr<ShapeInfo> info(get<ShapeInfo*>(getTensorTypeAndShape, tensor),
                                          [this](ShapeInfo* own) { call(releaseTensorTypeAndShapeInfo, own); });
    Layout layout{get<int>(getTensorElementType, info.get())};
    layout.dims.resize(get<std::size_t>(getDimensionsCount, info.get()));
    check(call(getDimensions, info.get(), layout.dims.data(), layout.dims.size()));
    return layout;
}

void Model::put(const SharedValue& value, Channel& channel) const
{
    const int type = value && get<int>(hasValue, value.get()) != 0 ? get<int>(getValueType, value.get()) : 0;
    std::vector<SharedValue> tensors(type == sequenceType ? get<std::size_t>(getValueCount, value.get()) : 1, value);
    for (int index = 0; SharedValue & item : tensors) {
        item = type == sequenceType ? owned(get<Value*>(getValue, value.get(), index++, m_allocator)) : item;
    }
    const auto isPlain = [this](const SharedValue& item) {
        return get<int>(getValueType, item.get()) == tensorType && elementSizeOf(layoutOf(item.get()).type) > 0;
    };
    if (type == 0 || !std::ranges::all_of(tensors, isPlain)) {
        channel.put(Kind::Other);
        channel.put(std::size_t());
        return;
    }
    channel.put(type == sequenceType ? Kind::Sequence : Kind::Tensor);
    channel.put(tensors.size());
    for (const SharedValue& tensor : tensors) {
        const Layout layout = layoutOf(tensor.get());
        channel.put(layout.type);
        channel.putList(layout.dims);
        channel.write(get<void*>(getTensorMutableData, tensor.get()), bytesOf(layout.type, layout.dims));
    }
}

std::map<std::string, double> Model::takeTimes() const
{
    std::map<std::string, double> times;
    if (m_mode < Mode::Timed) {
        return times;
    }
    std::ifstream file(toPath(get<char*>(sessionEndProfiling, m_session, m_allocator)));
    bool isWarm = m_mode != Mode::TimedWarm;
    for (const nlohmann::json& event : nlohmann::json::parse(file)) {
        const auto name = event.value("name", std::string());
        if (isWarm && event.value("cat", std::string()) == "Node") {
            times[name] += event.value("dur", 0.0);
        }
        // This event ends a run.
        isWarm = isWarm || name == "model_run";
    }
    return times;
}

} // namespace shears::ort
