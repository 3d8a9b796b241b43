#pragma once

#include "core/engines/onnxruntime/protocol.h"
#include "core/platform/child_process.h"
#include "core/platform/files.h"
#include "core/tensor/tensor.h"

#include <map>

namespace shears::engines {

/// This is the library that `SHEARS_ONNXRUNTIME` names, or else the one beside the worker.
Path onnxRuntimeLibrary();

/// ONNX Runtime with one model, in a process of its own. An error is the runtime's own text, or a clause.
class OnnxWorker : private protocol::Channel {
public:
    struct Answer {
        std::vector<Datum> outputs;
        /// These are the seconds of each node that ran, by names that begin with the node's.
        std::map<std::string, double> times;
    };

    static Result<std::unique_ptr<OnnxWorker>> load(const Path& file, int threads, protocol::Mode mode,
                                                    const ChildProcess::Patience& waits);

    /// The worker is of no more use after an error.
    Result<Answer> run(const std::map<std::string, Tensor>& inputs, std::span<const std::string> outputs,
                       const ChildProcess::Patience& waits);

private:
    void write(const void* bytes, std::size_t count) override;
    void read(void* into, std::size_t count) override;
    void takeError();
    Datum takeDatum();

    std::unique_ptr<ChildProcess> m_process;
    ChildProcess::Patience m_waits;
};

} // namespace shears::engines
