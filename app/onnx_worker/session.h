#pragma once

#include "app/onnx_worker/api.h"
#include "core/engines/onnxruntime/protocol.h"

#include <map>
#include <memory>

namespace shears::ort {

/// One model in ONNX Runtime. A failure is thrown as a std::runtime_error with the runtime's own words. The process
/// ends with its one model, so only values are given back.
class Model {
public:
    using SharedValue = std::shared_ptr<Value>;
    using Inputs = std::map<std::string, SharedValue>;

    Model(const std::filesystem::path& library, const std::filesystem::path& file, int threads,
          engines::protocol::Mode mode);

    SharedValue takeTensor(engines::protocol::Channel& channel) const;
    std::vector<SharedValue> run(const Inputs& inputs, const std::vector<std::string>& outputs) const;
    void put(const SharedValue& value, engines::protocol::Channel& channel) const;
    /// Gives the microseconds that each node took in the last run, if that was timed.
    std::map<std::string, double> takeTimes() const;

private:
    struct Layout {
        int type = 0;
        std::vector<std::int64_t> dims;
    };

    template <std::size_t position, typename Result, typename... Parameters>
    Result call(Function<position, Result(Parameters...)> /*function*/,
                std::type_identity_t<Parameters>... arguments) const
    {
        return reinterpret_cast<Result (*)(Parameters...)>(m_table[position])(arguments...);
    }

    /// Calls a function that gives its result through its last parameter.
    template <typename Result, typename Called, typename... Arguments>
    Result get(Called function, Arguments... arguments) const
    {
        Result result{};
        check(call(function, arguments..., &result));
        return result;
    }

    void check(const Status* status) const;
    SharedValue owned(Value* value) const;
    Layout layoutOf(const Value* tensor) const;
    std::vector<SharedValue> runOnce(const Inputs& inputs, const std::vector<std::string>& outputs) const;

    void* const* m_table = nullptr;
    Allocator* m_allocator = nullptr;
    Session* m_session = nullptr;
    engines::protocol::Mode m_mode;
};

} // namespace shears::ort
