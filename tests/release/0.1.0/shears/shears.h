#pragma once

// Opens, cuts and saves PaddlePaddle and ONNX models. It needs C++17. All text is UTF-8.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace shears {
inline namespace v1 {

/// Thrown for a bad file, a bad request or a failed save. `what()` is a sentence for a person.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An input or an output.
struct TensorInfo {
    std::string name;
    /// As numpy spells it, such as "float32". Empty if the file does not say.
    std::string dtype;
    /// With -1 for a size that is open. Absent if even the rank is unknown.
    std::optional<std::vector<std::int64_t>> shape;
    int lodLevel = 0;
};

/// Where to cut. Variables and ops are spelt as for `shears-cli`, and the order of the calls is that of the inputs and
/// of the outputs. With no target, the targets are the model's outputs.
class Request {
public:
    /// Makes a variable an input.
    Request& feed(std::string variable);
    /// The same, with a type instead of the file's.
    Request& feed(std::string variable, const std::string& dtype, const std::vector<std::int64_t>& shape);
    /// Makes a variable an output.
    Request& target(std::string variable);
    /// Feeds what an op reads.
    Request& startAt(std::string op);
    /// Targets what an op reads.
    Request& before(std::string op);
    /// Puts the model's own outputs before the targets.
    Request& keepOutputs();
    /// First drops the backward and optimizer ops of a training program.
    Request& forInference();

private:
    friend class Model;
    struct Data;
    Data& change();

    std::shared_ptr<Data> m_data;
};

/// What saving does about files that are there already.
enum class IfExists { Fail, Replace };

/// A planned cut. It may outlive its model.
class Cut {
public:
    /// The feeds that are needed, and then the model's own inputs that still are.
    std::vector<TensorInfo> inputs() const;
    std::vector<TensorInfo> outputs() const;
    /// The feeds that no target needs, which are not among the inputs.
    std::vector<std::string> unusedFeeds() const;
    std::vector<std::string> warnings() const;

    /// Writes all of the files or none, and returns the path of the program. `destination` is a folder, or a program
    /// file such as "cut.pdmodel". The weights are read now, so their files must not have changed.
    std::filesystem::path save(const std::filesystem::path& destination, IfExists ifExists = IfExists::Fail) const;

private:
    friend class Model;
    struct Data;
    explicit Cut(std::shared_ptr<const Data> data);

    std::shared_ptr<const Data> m_data;
};

/// An open model. Neither it nor a cut ever changes, so copies are cheap and threads can share them.
class Model {
public:
    /// `path` is a program, its weights file or its folder. `weights` names a file or a folder to use instead of the
    /// weights beside the program.
    static Model open(const std::filesystem::path& path, const std::filesystem::path& weights = {});

    /// "legacy", "pir" or "onnx". Later releases may add others.
    std::string format() const;
    std::vector<TensorInfo> inputs() const;
    std::vector<TensorInfo> outputs() const;
    /// What is odd about the files, such as weights that are missing.
    std::vector<std::string> warnings() const;

    /// Works out what a cut keeps, and writes nothing.
    Cut plan(const Request& request) const;

private:
    struct Data;
    explicit Model(std::shared_ptr<const Data> data);

    std::shared_ptr<const Data> m_data;
};

} // namespace v1
} // namespace shears
