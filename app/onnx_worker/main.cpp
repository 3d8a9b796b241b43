// Runs one model in ONNX Runtime for the process that started it, which a crash in here cannot harm.

#include "app/onnx_worker/session.h"
#include "core/platform/files.h"
#include "core/platform/system.h"

#include <algorithm>
#include <cstdio>
#include <future>
#include <optional>

namespace {

using namespace shears;
using namespace engines::protocol;

class StandardStreams : public Channel {
public:
    void write(const void* bytes, std::size_t count) override
    {
        endUnless(count == 0 || std::fwrite(bytes, count, 1, stdout) == 1);
    }
    void read(void* into, std::size_t count) override
    {
        endUnless(count == 0 || std::fread(into, count, 1, stdin) == 1);
    }

private:
    static void endUnless(bool isConnected)
    {
        if (!isConnected) {
            std::_Exit(0);
        }
    }
};

/// Does the work on another thread, so that this one notices the end of the input even during an endless loop.
std::future<void> answer(Channel& channel, std::function<void()> work)
{
    return std::async(std::launch::async, [&channel, work = std::move(work)] {
        try {
            work();
        } catch (const std::exception& error) {
            channel.putList(std::string_view(error.what()));
        }
        std::fflush(stdout);
    });
}

std::future<void> load(Channel& channel, std::optional<ort::Model>& model)
{
    const Path library = toPath(channel.takeList());
    const Path file = toPath(channel.takeList());
    const auto threads = channel.take<int>();
    const auto mode = channel.take<Mode>();
    return answer(channel, [=, &channel, &model] {
        model.emplace(library, file, threads, mode);
        channel.putList(std::string());
    });
}

std::future<void> run(Channel& channel, const ort::Model& model)
{
    ort::Model::Inputs inputs;
    for (std::size_t left = channel.take(); left > 0; --left) {
        const std::string name = channel.takeList();
        inputs[name] = model.takeTensor(channel);
    }
    std::vector<std::string> names(channel.take());
    std::ranges::generate(names, [&channel] { return channel.takeList(); });
    return answer(channel, [=, &channel, &model] {
        const auto outputs = model.run(inputs, names);
        const auto times = model.takeTimes();
        channel.putList(std::string());
        for (const ort::Model::SharedValue& output : outputs) {
            model.put(output, channel);
        }
        channel.put(times.size());
        for (const auto& [node, microseconds] : times) {
            channel.putList(node);
            channel.put(microseconds);
        }
    });
}

} // namespace

int main()
try {
    closeInheritedFiles();
    useBinaryStreams();
    allowLongPaths();
    StandardStreams channel;
    std::optional<ort::Model> model;
    for (std::future<void> work;;) {
        const auto command = channel.take<Command>();
        work = {};
        work = command == Command::Load ? load(channel, model) : run(channel, model.value());
    }
} catch (const std::exception&) {
    return 1;
}
