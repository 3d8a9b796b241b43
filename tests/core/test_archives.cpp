// Models as they are shipped: in archives, and with files beside them that people pick instead.

#include "core/archive/unpacking.h"
#include "core/document/command_text.h"
#include "core/formats/packed_models.h"
#include "tests/fuzz/archives.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

const TestModel& small()
{
    static const TestModel model(Form::Legacy, "input x; weight w:float32[2x3]; y = add(x, w); output y");
    return model;
}

std::vector<Member> modelIn(const std::string& folder, std::vector<Member> others = {})
{
    others.push_back({folder + "inference.pdmodel", small().programBytes()});
    others.push_back({folder + "inference.pdiparams", small().weightBytes()});
    return others;
}

} // namespace

class TestArchives : public QObject {
    Q_OBJECT

    Path packed(const char* name, const std::vector<Member>& members) const
    {
        writeFile(*m_scratch / "模型" / toPath(name), archiveOf(name, members));
        return absolutePath(*m_scratch / "模型" / toPath(name));
    }

    std::optional<Scratch> m_scratch;

private slots:
    void init() { m_scratch.emplace(); }

    void aModelOpensAtAnyDepthAndIsSavedBesideItsArchive()
    {
        for (const char* name : {"检测.tar", "检测.tar.gz", "检测.tgz", "检测.zip"}) {
            const Path archive =
                packed(name, modelIn("./out/检测/", {{"out/检测/infer_cfg.yml", "a: 1"},
                                                     {"out/检测/._x.pdmodel", small().programBytes()}}));
            auto document = must(Document::open(archive));
            QVERIFY(document->warnings().empty() && document->model().sideFiles.size() == 1);
            VERIFY_CONTAINS(commandFor(*document, {}, {"cut"}, Shell::Posix),
                            toUtf8(archive / "out" / toPath("检测") / "inference.pdmodel"));
            const Path destination = suggestedDestination(document->model());
            COMPARE_TEXT(toUtf8(destination), toUtf8(archive.parent_path() / toPath("检测-cut")));
            must(saveExport(exportWhole(*document), {destination}, {.replace = true}));
            QVERIFY(bytesOf(destination / "inference.pdiparams") == small().weightBytes());
            QVERIFY(!saveFile(*document, archive, "", true));

            const Path unpacked = document->model().unpacked->path();
            document.reset();
            QVERIFY(!isTaken(unpacked));
        }
    }

    void aWrongChecksumOfGzipIsNoticed()
    {
        std::string bytes = archiveOf("a.tgz", modelIn(""));
        bytes[bytes.size() - 8] ^= 1;
        writeFile(*m_scratch / "a.tgz", bytes);
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "a.tgz")), "a.tgz' is cut short or damaged");
    }

    void severalModelsAreOfferedByName()
    {
        // Chinese Windows writes names in its own code page.
        const Path archive = packed("two.zip", modelIn("AAAA/", modelIn("BBBB/")));
        QByteArray bytes = QByteArray::fromStdString(bytesOf(archive));
        writeFile(archive,
                  bytes.replace("AAAA/", "\xbc\xec\xb2\xe2/").replace("BBBB/", "\xca\xb6\xb1\xf0/").toStdString());
        const Path second = archive / toPath("识别") / "inference.pdmodel";
        VERIFY_CONTAINS(errorOf(Document::open(archive)), "two.zip' holds 2 models; open one of them: ");
        VERIFY_CONTAINS(errorOf(Document::open(archive)), toUtf8(second));
        QVERIFY(programsToChooseFrom(archive).back() == second);
        QVERIFY(knownPath(must(Document::open(second.parent_path()))->model().programFile) == second);
        VERIFY_CONTAINS(errorOf(Document::open(archive / "none")),
                        toUtf8(archive / "none") + "' is not in its archive");
    }

    void gbkNamesAreReadWhateverTheirBytes()
    {
        // The first is valid UTF-8 by chance, and the second ends in the byte of a backslash.
        const Path archive = packed("two.zip", modelIn("AAAA/", modelIn("BBBB\\")));
        QByteArray bytes = QByteArray::fromStdString(bytesOf(archive));
        bytes.replace("AAAA/", "\xc4\xa3v2/").replace("BBBB", "\xb1\xf0\xd5\x5c");
        writeFile(archive, bytes.toStdString());
        const std::vector<Path> programs = programsToChooseFrom(archive);
        QCOMPARE(programs.size(), 2U);
        COMPARE_TEXT(toUtf8(programs.front().parent_path().filename()), "别誠");
        COMPARE_TEXT(toUtf8(programs.back().parent_path().filename()), "模v2");
    }

    void backslashesSeparateFolders()
    {
        const Path archive = packed("back.tar", modelIn("det\\"));
        QVERIFY(knownPath(must(Document::open(archive))->model().programFile) == archive / "det/inference.pdmodel");
        VERIFY_CONTAINS(errorOf(Document::open(packed("up.tar", modelIn("..\\")))), "leads out of its folder");
    }

    void nothingIsWrittenOrReadOutside()
    {
        const std::string outside = toUtf8(m_scratch->path());
        writeFile(*m_scratch / "secret", "private");
        VERIFY_CONTAINS(errorOf(Document::open(packed("up.tar", modelIn("", {{"a/../../escaped", "x"}})))),
                        "leads out of its folder");
        const Path archive =
            packed("links.tar", modelIn("", {{"door", outside, Member::SymbolicLink},
                                             {"door/escaped", "x"},
                                             {outside + "/escaped", "x"},
                                             {"infer_cfg.yml", outside + "/secret", Member::SymbolicLink},
                                             {"deploy.yaml", outside + "/secret", Member::HardLink}}));
        QVERIFY(must(Document::open(archive))->model().sideFiles.empty());
        QVERIFY(!isTaken(*m_scratch / "escaped"));
    }

    void aLinkWithinTheArchiveIsFollowed()
    {
        const Path archive = packed("cache.tar", {{"m/model.pdiparams", "../blobs/1", Member::SymbolicLink},
                                                  {"blobs/1", small().weightBytes()},
                                                  {"m/model.pdmodel", small().programBytes()}});
        QVERIFY(must(Document::open(archive))->model().weights.found());
    }

    void aBombAndADamagedArchiveAreRefused()
    {
        const Path bomb = packed("bomb.tgz", {{"zeros", std::string(unpackedSizeLimit(1'000'000), '\0')}});
        VERIFY_CONTAINS(errorOf(Document::open(bomb)), "the limit for an archive of its size");
        for (const char* name : {"cut.tar", "cut.tgz", "cut.zip"}) {
            const Path archive = packed(name, modelIn("m/"));
            const std::string whole = bytesOf(archive);
            writeFile(archive, whole.substr(0, std::min<std::size_t>(whole.size() * 2 / 3, 600)));
            VERIFY_CONTAINS(errorOf(Document::open(archive)), "is cut short or damaged");
        }
        VERIFY_CONTAINS(errorOf(Document::open(packed("none.zip", {{"a.txt", "a"}}))), "holds no Paddle program");
    }

    void aMessageNamesTheRealCause()
    {
        writeFile(*m_scratch / "damaged/__model__", "\x07 noise");
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "damaged")), "so it is damaged or encrypted");
        VERIFY_CONTAINS(errorOf(Document::open(packed("bad.tar", {{"m/__model__", "\x07 noise"}}))),
                        toUtf8(Path("bad.tar") / "m" / "__model__") + "' is named");
        writeFile(*m_scratch / "lite/model.nb", "\x07 noise");
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "lite")), "optimised for Paddle Lite");
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "模型")), "open one of the archives inside it: 'bad.tar'");
    }

    void aSideFileOpensTheProgramBesideIt()
    {
        writeFile(*m_scratch / "m/inference.yml", "Global: {}");
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "m/inference.yml")), "holds no Paddle program");
        const Path program = small().writeTo(*m_scratch / "m");
        QVERIFY(must(Document::open(*m_scratch / "m/inference.yml"))->model().programFile == program);
        writeFile(*m_scratch / "m/other.pdmodel", small().programBytes());
        VERIFY_CONTAINS(errorOf(Document::open(*m_scratch / "m/inference.yml")), "could belong to 2 programs");
    }
};

QTEST_GUILESS_MAIN(TestArchives)
#include "test_archives.moc"
