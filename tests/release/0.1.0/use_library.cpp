// Uses all that shears/shears.h offered in this release, and prints the answers as lines of text. It is compiled as
// C++17 against the copy of that header beside it, and linked against today's library. It runs in a copy of files/.

#include <shears/shears.h>

#include <iostream>

namespace {

void print(const char* heading, const std::vector<shears::TensorInfo>& tensors)
{
    for (const shears::TensorInfo& tensor : tensors) {
        std::cout << heading << ' ' << tensor.name << ' ' << tensor.dtype << (tensor.shape ? "" : " of any rank");
        for (const std::int64_t size : tensor.shape.value_or(std::vector<std::int64_t>())) {
            std::cout << ' ' << size;
        }
        std::cout << ", lod level " << tensor.lodLevel << '\n';
    }
}

template <typename Work>
void expectError(const char* what, const Work& work)
{
    try {
        work();
        std::cout << what << " is accepted\n";
    } catch (const shears::Error& error) {
        const std::runtime_error& base = error;
        std::cout << what << (*base.what() != '\0' ? " is refused\n" : " is refused without a message\n");
    }
}

shears::Model open(const std::filesystem::path& path, const std::filesystem::path& weights = {})
{
    shears::Model model = shears::Model::open(path, weights);
    std::cout << "model " << path.generic_string() << ' ' << model.format() << '\n';
    print("input", model.inputs());
    print("output", model.outputs());
    return model;
}

shears::Cut save(const shears::Model& model, const shears::Request& request, const std::filesystem::path& destination)
{
    shears::Cut cut = model.plan(request);
    std::cout << "cut " << cut.save(destination).lexically_proximate(".").generic_string() << '\n';
    print("input", cut.inputs());
    print("output", cut.outputs());
    for (const std::string& feed : cut.unusedFeeds()) {
        std::cout << "unused " << feed << '\n';
    }
    return cut;
}

} // namespace

int main()
{
    using shears::Request;
    const shears::Model legacy = open("legacy");
    const shears::Cut head = save(legacy, Request().before("multiclass_nms3"), "out/head");
    expectError("saving twice", [&] { head.save("out/head", shears::IfExists::Fail); });
    head.save("out/head", shears::IfExists::Replace);

    Request request;
    request.feed("relu_0.tmp_0", "float32", {1, 2, 4, 4}).feed("scale").target("relu_1.tmp_0");
    Request copy = request;
    save(legacy, copy.keepOutputs(), "out/both.pdmodel");
    save(legacy, request, "out/part.pdmodel");

    save(open("pir/model.json", "pir/model.pdiparams"), Request().startAt("multiclass_nms3"), "out/pir");
    save(open("onnx/model.onnx"), Request().feed("t7").target("scores"), "out/cut.onnx");
    save(open("training"), Request().forInference().target("fc_1.tmp_2"), "out/inference.pdmodel");

    // A cut outlives its model.
    const shears::Cut overwritten = shears::Model::open("training").plan(Request().target("fc_0.w_0"));
    std::cout << "the cut has warnings: " << !overwritten.warnings().empty() << '\n';
    std::cout << "the model has warnings: " << !shears::Model::open("weightless").warnings().empty() << '\n';
    expectError("a missing model", [] { shears::Model::open("missing"); });
    expectError("an unknown variable", [&] { legacy.plan(Request().target("missing")); });
}
