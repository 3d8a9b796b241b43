#include "core/vision/base/picture_worker.h"

#include "core/platform/child_process.h"
#include "core/platform/system.h"

#include <nlohmann/json.hpp>

#include <cstdio>

namespace shears::vision {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, height, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, index, label, score, corners)

namespace {

using Message = nlohmann::json;

// Pixels travel as strings, which CBOR carries as they are.

Message messageOf(const Extent& size, const std::vector<std::uint8_t>& bytes)
{
    return {{"size", size}, {"bytes", std::string(bytes.begin(), bytes.end())}};
}

template <typename Raster>
Raster rasterIn(const Message& message)
{
    const auto& bytes = message.at("bytes").get_ref<const std::string&>();
    return {message.at("size").get<Extent>(), {bytes.begin(), bytes.end()}};
}

/// A message is its length in bytes, and then CBOR.
template <typename Write>
bool sendMessage(const Message& message, const Write& write)
{
    std::string bytes;
    Message::to_cbor(message, bytes);
    const std::uint64_t size = bytes.size();
    return write(reinterpret_cast<const char*>(&size), sizeof(size)) && write(bytes.data(), bytes.size());
}

template <typename Read>
Message receiveMessage(const Read& read)
{
    constexpr std::uint64_t largest = 8 * mostPixels;
    std::uint64_t size = 0;
    if (!read(reinterpret_cast<char*>(&size), sizeof(size)) || size > largest) {
        return {};
    }
    std::string bytes(size, '\0');
    return read(bytes.data(), bytes.size()) ? Message::from_cbor(bytes, true, false) : Message();
}

Result<Message> askWorker(const Message& request, const Path& file)
{
    const auto worker = ChildProcess::start(workerFolder() / "shears-picture");
    SHEARS_TRY(worker);
    const ChildProcess::Patience waits = [] { return !wasInterrupted(); };
    sendMessage(request, [&](const char* bytes, std::size_t count) { return (*worker)->write(bytes, count, waits); });
    Message answer = receiveMessage([&](char* into, std::size_t count) { return (*worker)->read(into, count, waits); });
    if (!answer.is_object()) {
        return fail("The worker for pictures ended before it was done with {}; it needs the libraries of the window.",
                    quotePath(file));
    }
    if (answer.contains("error")) {
        return fail("{}", answer["error"].get<std::string>());
    }
    return answer;
}

Result<Message> answerTo(const Message& request, const PictureServices& services)
{
    const Path file = toPath(request.at("file").get<std::string>());
    if (!request.contains("picture")) {
        return services.read(file).map([](const Picture& picture) { return messageOf(picture.size, picture.rgb); });
    }
    const Reading reading{request.at("kind").get<Reading::Kind>(), request.at("findings").get<std::vector<Finding>>(),
                          rasterIn<Mask>(request.at("mask"))};
    return services.draw(rasterIn<Picture>(request.at("picture")), reading, file).map([](const std::string& bytes) {
        return Message{{"bytes", bytes}};
    });
}

} // namespace

Result<Picture> readPictureInWorker(const Path& file)
{
    return askWorker({{"file", toUtf8(file)}}, file).map(rasterIn<Picture>);
}

Result<std::string> drawInWorker(const Picture& picture, const Reading& reading, const Path& destination)
{
    const Message request{{"file", toUtf8(destination)},
                          {"picture", messageOf(picture.size, picture.rgb)},
                          {"kind", reading.kind},
                          {"findings", reading.findings},
                          {"mask", messageOf(reading.mask.size, reading.mask.pixels)}};
    return askWorker(request, destination).map([](const Message& answer) {
        return answer.at("bytes").get<std::string>();
    });
}

bool serveOneRequest(const PictureServices& services)
{
    useBinaryStreams();
    allowLongPaths();
    const Message request =
        receiveMessage([](char* into, std::size_t count) { return std::fread(into, 1, count, stdin) == count; });
    if (!request.is_object()) {
        return false;
    }
    const auto answer = answerTo(request, services);
    const auto write = [](const char* bytes, std::size_t count) {
        return std::fwrite(bytes, 1, count, stdout) == count;
    };
    return sendMessage(answer ? *answer : Message{{"error", answer.error().message}}, write) &&
           std::fflush(stdout) == 0;
}

} // namespace shears::vision
