#include "core/engines/onnxruntime/worker.h"

#include "core/formats/onnx/tensors.h"
#include "core/tensor/rearrange.h"

#include <cstdlib>

namespace shears::engines {

Path onnxRuntimeLibrary()
{
    const char* named = std::getenv("SHEARS_ONNXRUNTIME");
    return named != nullptr && *named != '\0' ? absolutePath(toPath(named))
                                              : workerFolder() / libraryFileName("onnxruntime");
}

void OnnxWorker::write(const void* bytes, std::size_t count)
{
    require(m_process->write(static_cast<const char*>(bytes), count, m_waits), "it crashed");
}

void OnnxWorker::read(void* into, std::size_t count)
{
    require(m_process->read(static_cast<char*>(into), count, m_waits), "it crashed");
}

void OnnxWorker::takeError()
{
    if (std::string error = takeList(); !error.empty()) {
        throw Refusal{std::move(error)};
    }
}

Result<std::unique_ptr<OnnxWorker>> OnnxWorker::load(const Path& file, int threads, protocol::Mode mode,
                                                     const ChildProcess::Patience& waits)
{
    auto process = ChildProcess::start(workerFolder() / "shears-onnx");
    SHEARS_TRY(process);
    auto worker = std::make_unique<OnnxWorker>();
    worker->m_process = std::move(*process);
    worker->m_waits = waits;
    SHEARS_TRY(unlessRefused([&] {
        worker->put(protocol::Command::Load);
        worker->putList(toUtf8(onnxRuntimeLibrary()));
        worker->putList(toUtf8(file));
        worker->put(threads);
        worker->put(mode);
        worker->takeError();
    }));
    return worker;
}

Datum OnnxWorker::takeDatum()
{
    const auto kind = take<protocol::Kind>();
    std::vector<Tensor> tensors;
    for (std::size_t left = take(); left > 0; --left) {
        const DType dtype = onnx::dtypeOfCode(take<int>());
        const Tensor& tensor = tensors.emplace_back(Tensor::allocate(dtype, takeList<Dims>()));
        read(tensor.memory.get(), tensor.byteCount());
    }
    if (kind == protocol::Kind::Other) {
        return {};
    }
    return kind == protocol::Kind::Tensor ? Datum(tensors.at(0)) : Datum(std::move(tensors));
}

Result<OnnxWorker::Answer> OnnxWorker::run(const std::map<std::string, Tensor>& inputs,
                                           std::span<const std::string> outputs, const ChildProcess::Patience& waits)
{
    m_waits = waits;
    return unlessRefused([&] {
        put(protocol::Command::Run);
        put(inputs.size());
        for (const auto& [name, given] : inputs) {
            const Tensor tensor = inUsualOrder(given);
            putList(name);
            put(onnx::codeOf(tensor.dtype));
            putList(tensor.dims);
            write(tensor.memory.get(), tensor.byteCount());
        }
        put(outputs.size());
        for (const std::string& name : outputs) {
            putList(name);
        }
        takeError();
        Answer answer{collect(outputs, [this](const std::string&) { return takeDatum(); })};
        for (std::size_t left = take(); left > 0; --left) {
            const std::string node = takeList();
            answer.times[node] = take<double>() / 1e6;
        }
        return answer;
    });
}

} // namespace shears::engines
