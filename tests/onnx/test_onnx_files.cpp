#include "core/formats/onnx/onnx.h"
#include "core/formats/weight_loader.h"
#include "core/formats/wire.h"
#include "tests/onnx/text_model.h"

#include <random>

using namespace shears::test;
using shears::Document, shears::Path;

namespace {

constexpr int weightCount = 1000;

onnx::ModelProto weighted()
{
    onnx::ModelProto model = onnxModel("g (float[1000] x) => (float[1000] y) { a = Add(x, v) y = Mul(a, w) }");
    addWeight(*model.mutable_graph(), "v", weightCount);
    addWeight(*model.mutable_graph(), "w", weightCount, 5000);
    return model;
}

/// Writes weighted() with both weights in the file `location`.
Path writeExternal(const Path& folder, const std::string& location, bool withData = true)
{
    onnx::ModelProto model = weighted();
    std::string data;
    for (onnx::TensorProto& tensor : *model.mutable_graph()->mutable_initializer()) {
        const std::uint64_t offset = data.size();
        data += tensor.raw_data();
        makeExternal(tensor, location, offset);
    }
    writeFile(folder / "model.onnx", model.SerializeAsString());
    if (withData) {
        writeFile(folder / shears::toPath(location), data);
    }
    return folder / "model.onnx";
}

std::vector<double> numbersOf(const Document& document, std::string_view name)
{
    const shears::Variable& variable = document.program().variableOf(valueNamed(document, name));
    return must(shears::WeightLoader(document.model()).load(variable)).numbers();
}

template <typename Message>
void addNewField(Message& message)
{
    std::string field;
    shears::wire::appendBytes(field, 900, "from the future");
    QVERIFY(message.MergeFromString(field));
}

} // namespace

class TestOnnxFiles : public QObject {
    Q_OBJECT

private slots:
    void anUncutModelComesOutByteForByteWithFieldsThatAreNewerThanTheSchema()
    {
        onnx::ModelProto model = weighted();
        onnx::GraphProto& graph = *model.mutable_graph();
        addNewField(model);
        addNewField(graph);
        addNewField(*graph.mutable_node(0));
        addNewField(*graph.mutable_initializer(0));
        addNewField(*graph.mutable_input(0)->mutable_type());
        model.add_metadata_props()->set_key("licence");
        const Scratch scratch;
        writeFile(scratch / "模型/a.onnx", model.SerializeAsString());
        must(saveCut(*must(Document::open(scratch / "模型")), "", scratch / "cut"));
        QVERIFY(bytesOf(scratch / "cut/a.onnx") == model.SerializeAsString());

        const onnx::ModelProto cut = cutOf(model, "--feed x --shape x=-1 --target a");
        const std::string bytes = cut.SerializeAsString();
        QCOMPARE(QByteArray::fromStdString(bytes).count("from the future"), 5);
        QCOMPARE(cut.graph().initializer_size(), 1);
        QCOMPARE(cut.metadata_props_size(), 1);
    }

    void openingLeavesTheWeightsInTheFile()
    {
        onnx::ModelProto model = weighted();
        onnx::NodeProto& constant = *model.mutable_graph()->add_node();
        constant.set_op_type("Constant");
        constant.add_output("c");
        constant.add_attribute()->set_name("value");
        *constant.mutable_attribute(0)->mutable_t() = model.graph().initializer(1);
        const Scratch scratch;
        writeFile(scratch / "m.onnx", model.SerializeAsString());
        const auto document = must(Document::open(scratch / "m.onnx"));
        QVERIFY(document->program().source.size() < 400);
        QCOMPARE(document->totalWeightSize(), 12'000U);
        QVERIFY(document->holdsWeight(valueNamed(*document, "c")));
        QCOMPARE(document->weightSize(must(document->plan({}))), 8000U);
        QCOMPARE(numbersOf(*document, "w").back(), 5999);
        QCOMPARE(numbersOf(*document, "c").front(), 5000);

        writeFile(scratch / "m.onnx", weighted().SerializeAsString());
        VERIFY_CONTAINS(errorOf(saveCut(*document, "", scratch / "cut")), "has changed since");
        QVERIFY(!shears::isTaken(scratch / "cut"));
    }

    void everyWayToStoreAWeightIsRead()
    {
        onnx::ModelProto model =
            onnxModel("g () => (float y) <int8[3] small = {1, -2, 3}> { y = Constant<value_float = 1.5>() }");
        onnx::GraphProto& graph = *model.mutable_graph();
        onnx::TensorProto& varints = *graph.add_initializer();
        varints.set_name("varints");
        varints.set_data_type(onnx::TensorProto::INT16);
        varints.add_dims(weightCount);
        for (int i = 0; i < weightCount; ++i) {
            varints.add_int32_data(-i);
        }
        onnx::TensorProto& nibbles = *graph.add_initializer();
        nibbles.set_name("nibbles");
        nibbles.set_data_type(22);
        nibbles.add_dims(3);
        nibbles.set_raw_data("\xf7\x08");
        onnx::GraphProto parts;
        onnx::SparseTensorProto& sparse = *graph.add_sparse_initializer();
        *sparse.mutable_values() = addWeight(parts, "sparse", 2, 7);
        sparse.add_dims(4);
        sparse.mutable_indices()->set_data_type(onnx::TensorProto::INT64);
        sparse.mutable_indices()->add_dims(2);
        sparse.mutable_indices()->add_int64_data(1);
        sparse.mutable_indices()->add_int64_data(3);

        const auto document = documentOf(model);
        QCOMPARE(numbersOf(*document, "small"), (std::vector<double>{1, -2, 3}));
        QCOMPARE(numbersOf(*document, "varints").back(), -999);
        QCOMPARE(numbersOf(*document, "nibbles"), (std::vector<double>{7, -1, -8}));
        QCOMPARE(numbersOf(*document, "sparse"), (std::vector<double>{0, 7, 0, 8}));
        QCOMPARE(numbersOf(*document, "y"), std::vector<double>{1.5});
        const shears::Weights& weights = document->model().weights;
        QCOMPARE(weights.payloadSize(), 3U + 2000 + 2 + 24);
    }

    void externalDataKeepsItsLayoutInAFolderAndJoinsAFile()
    {
        const Scratch scratch;
        const auto document = must(Document::open(writeExternal(scratch / "m", "data/权重.bin")));
        COMPARE_TEXT(shears::weightsPlace(document->model().weights), "data/权重.bin");
        must(saveCut(*document, "--feed a", scratch / "folder"));
        QCOMPARE(bytesOf(scratch / "folder/data/权重.bin").size(), 4000U);
        QCOMPARE(numbersOf(*must(Document::open(scratch / "folder")), "w").front(), 5000);

        must(saveCut(*document, "", scratch / "one/m.onnx"));
        QCOMPARE(must(shears::listFolder(scratch / "one")).size(), 1U);
        QVERIFY(bytesOf(scratch / "one/m.onnx") == weighted().SerializeAsString());

        writeFile(scratch / "other/data/权重.bin", "another model's");
        VERIFY_CONTAINS(errorOf(saveCut(*document, "", scratch / "other")), "no part of the model");
    }

    void whatIsTooLargeForOneFileGetsExternalData()
    {
        const Scratch scratch;
        const auto document = must(Document::open(writeExternal(scratch / "m", "w.bin")));
        const auto files = must(shears::onnx::write(document->program(), document->model().weights,
                                                    {.dataFile = "cut.onnx.data", .largestEmbedding = 5000}));
        QVERIFY(files.program.size() < 500);
        QCOMPARE(files.data.at("cut.onnx.data").size(), 4032U + 4000);
    }

    void aDataFileOutsideTheFolderIsRefused()
    {
        const Scratch scratch;
        writeFile(scratch / "other.bin", std::string(8000, 'x'));
        for (const std::string& location :
             {std::string("../other.bin"), std::string("a/../../other.bin"), std::string("..\\other.bin"),
              std::string("C:other.bin"), shears::toUtf8(scratch / "other.bin")}) {
            VERIFY_CONTAINS(errorOf(Document::open(writeExternal(scratch / "m", location, false))),
                            "not a file in its own folder");
        }
        std::error_code cannotLink;
        std::filesystem::create_symlink(scratch / "other.bin", scratch / "m/link.bin", cannotLink);
        if (!cannotLink) {
            VERIFY_CONTAINS(errorOf(Document::open(writeExternal(scratch / "m", "link.bin", false))),
                            "leads out of its folder");
        }
    }

    void aDownloadCacheMayLinkBothFilesIntoOneStore()
    {
        const Scratch scratch;
        writeExternal(scratch / "store", "model.onnx_data");
        std::filesystem::create_directory(scratch / "m");
        std::error_code cannotLink;
        for (const char* name : {"model.onnx", "model.onnx_data"}) {
            std::filesystem::create_symlink(scratch / "store" / name, scratch / "m" / name, cannotLink);
        }
        if (cannotLink) {
            QSKIP("needs the right to make links");
        }
        QCOMPARE(numbersOf(*must(Document::open(scratch / "m/model.onnx_data")), "w").front(), 5000);
    }

    void aMissingOrShortDataFileIsNamed()
    {
        const Scratch scratch;
        const auto without = must(Document::open(writeExternal(scratch / "m", "w.bin", false)));
        VERIFY_CONTAINS(without->warnings().front().message(), "'w.bin', which is not beside it");
        must(saveCut(*without, "--feed a", scratch / "cut.onnx"));
        COMPARE_TEXT(modelIn(scratch / "cut.onnx").graph().initializer(0).external_data(1).value(), "4000");

        writeFile(scratch / "m/w.bin", std::string(7999, 'x'));
        VERIFY_CONTAINS(errorOf(saveCut(*must(Document::open(scratch / "m")), "", scratch / "short")),
                        "ends before the tensor 'w'");
    }

    void aConversionBesideAPaddleModelDoesNotHideIt()
    {
        const Scratch scratch;
        TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(scratch / "m");
        writeFile(scratch / "m/model.onnx", weighted().SerializeAsString());
        COMPARE_TEXT(must(Document::open(scratch / "m"))->program().format->name(), "legacy");
        const auto document = must(Document::open(scratch / "m/model.onnx"));
        VERIFY_CONTAINS(errorOf(saveCut(*document, "", scratch / "cut.pdmodel")), "name a .onnx file");
    }

    void damageGivesASentenceOrAModelThatCanBeSaved()
    {
        const std::string bytes = onnxModel(R"(g (float[1,2,8,8] x, bool c) => (float y)
            <float[2,2,1,1] w = {1,2,3,4}, int64[2] s = {-1,4}, int64[1] one = {1}> {
            a = Conv<strides = [2,2], pads = [0,0,1,1]>(x, w)
            p = MaxPool<kernel_shape = [2,2]>(a)
            r = Reshape(p, s)
            t = Transpose<perm = [1,0]>(r)
            y = If(c) <then_branch = t () => (float u) { u = MatMul(r, t) },
                       else_branch = e () => (float v) { v = Gather<axis = 1>(r, one) }> })")
                                      .SerializeAsString();
        const auto lastGraphByte = bytes.size() - 20;
        for (std::size_t size = 1; size < lastGraphByte; ++size) {
            QVERIFY(!shears::readModel(bytes.substr(0, size), "m.onnx"));
        }
        std::mt19937 random(1);
        int opened = 0;
        for (int i = 0; i < 3000; ++i) {
            std::string damaged = bytes;
            damaged[random() % damaged.size()] = static_cast<char>(random() % (i % 2 == 0 ? 8 : 256));
            const auto model = shears::readModel(damaged, "m.onnx");
            VERIFY_CONTAINS(model ? "'m.onnx'" : model.error().message, "'m.onnx'");
            opened += model && model->program.format->name() == "onnx" &&
                              shears::onnx::write(model->program, model->weights, {})
                          ? 1
                          : 0;
        }
        QVERIFY(opened > 1000);
    }
};

QTEST_APPLESS_MAIN(TestOnnxFiles)
#include "test_onnx_files.moc"
