#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

float pooled(std::string_view kind, const float* column, std::int64_t length, std::int64_t width)
{
    if (kind == "FIRST" || kind == "LAST") {
        return column[kind == "FIRST" ? 0 : (length - 1) * width];
    }
    const bool takesLargest = kind == "MAX";
    float result = column[0];
    for (std::int64_t row = 1; row < length; ++row) {
        result = takesLargest ? std::max(result, column[row * width]) : result + column[row * width];
    }
    const auto count = static_cast<float>(length);
    return result / (kind == "AVERAGE" ? count : kind == "SQRT" ? std::sqrt(count) : 1);
}

void poolSequences(Work& work)
{
    const Tensor& x = work.in();
    const std::string_view kind = work.oneOf("pooltype", {"AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST"});
    const float padding = work.real("pad_value");
    const std::vector<Sequence> sequences = sequencesOf(x);
    const std::int64_t width = product(x.dims, 1, x.rank());
    Dims dims = x.dims;
    dims.front() = std::ssize(sequences);
    Tensor out = Tensor::allocate(x.dtype, dims);
    float* result = out.data<float>();
    for (const Sequence& sequence : sequences) {
        const float* first = x.data<float>() + sequence.first * width;
        for (std::int64_t column = 0; column < width; ++column) {
            *result++ = sequence.length == 0 ? padding : pooled(kind, first + column, sequence.length, width);
        }
    }
    out.lod = x.lod.empty() ? Lod() : Lod(x.lod.begin(), x.lod.end() - 1);
    work.give(out);
}

void softmaxOfSequences(Work& work)
{
    const Tensor& x = work.in();
    const std::vector<Sequence> sequences = sequencesOf(x);
    const float* numbers = floatsOf(work, "x", x.dims.front());
    Tensor& out = work.output();
    for (const Sequence& sequence : sequences) {
        dnn::softmaxRows(work.cache(), numbers + sequence.first, 1, sequence.length, false,
                         out.data<float>() + sequence.first);
    }
    out.lod = x.lod;
}

void reverseSequences(Work& work)
{
    Dims rows;
    for (const Sequence& sequence : sequencesOf(work.in())) {
        for (std::int64_t i = sequence.length; i-- > 0;) {
            rows.push_back(sequence.first + i);
        }
    }
    Tensor out = taken(work.in(), 0, rows);
    out.lod = work.in().lod;
    work.give(out);
}

/// The scores of going from one tag to another, and of starting and ending on one, which may be null.
struct Transitions {
    std::int64_t tags;
    const float* between;
    const float* start;
    const float* end;
};

/// Writes the best tag of each step into `path`, and returns the score.
float bestPath(const float* emissions, std::int64_t length, const Transitions& transitions, std::int64_t* path)
{
    const std::int64_t tags = transitions.tags;
    require(tags > 0, "it has no tags");
    if (length == 0) {
        return 0;
    }
    std::vector<float> scores(static_cast<std::size_t>(length * tags));
    Dims origins(scores.size());
    float* now = scores.data();
    for (std::int64_t tag = 0; tag < tags; ++tag) {
        now[tag] = emissions[tag] + (transitions.start != nullptr ? transitions.start[tag] : 0);
    }
    for (std::int64_t step = 1; step < length; ++step) {
        const float* before = std::exchange(now, now + tags);
        for (std::int64_t tag = 0; tag < tags; ++tag) {
            const auto through = [&](std::int64_t from) {
                return before[from] + transitions.between[from * tags + tag];
            };
            std::int64_t best = 0;
            for (std::int64_t from = 1; from < tags; ++from) {
                best = through(from) > through(best) ? from : best;
            }
            now[tag] = through(best) + emissions[step * tags + tag];
            origins[static_cast<std::size_t>(step * tags + tag)] = best;
        }
    }
    for (std::int64_t tag = 0; transitions.end != nullptr && tag < tags; ++tag) {
        now[tag] += transitions.end[tag];
    }
    path[length - 1] = std::max_element(now, now + tags) - now;
    for (std::int64_t step = length - 1; step > 0; --step) {
        path[step - 1] = origins[static_cast<std::size_t>(step * tags + path[step])];
    }
    return now[path[length - 1]];
}

/// Finds the sequences of a batch that is padded to one length.
std::vector<Sequence> paddedSequences(const Work& work)
{
    const Dims& dims = work.in().dims;
    std::vector<Sequence> sequences;
    for (const std::int64_t length : work.in("length").integers()) {
        require(length >= 0 && length <= dims[1], "a length of {} is outside its {} steps", length, dims[1]);
        sequences.push_back({std::ssize(sequences) * dims[1], length});
    }
    require(std::ssize(sequences) == dims[0], "it needs a length for each of its {} sequences", dims[0]);
    return sequences;
}

void decodeCrf(Work& work)
{
    const Tensor& x = work.in();
    const std::int64_t tags = x.dims.back();
    const float* table = work.in("transition").data<float>();
    const Dims labels = work.has("label") ? work.in("label").integers() : Dims();
    Tensor out = Tensor::zeros(DType::Int64, work.outline().dims);
    require(!work.has("label") || std::ssize(labels) == out.count(), "its labels do not fit its emissions");
    const std::vector<Sequence> sequences = work.has("length") ? paddedSequences(work) : sequencesOf(x);
    for (const auto& [first, length] : sequences) {
        std::int64_t* path = out.data<std::int64_t>() + first;
        bestPath(x.data<float>() + first * tags, length, {tags, table + 2 * tags, table, table + tags}, path);
        if (!labels.empty()) {
            std::transform(path, path + length, labels.begin() + first, path, std::equal_to());
        }
    }
    out.lod = x.lod;
    work.give(out);
}

void decodeViterbi(Work& work)
{
    const Tensor& x = work.in();
    const std::int64_t tags = x.dims[2];
    Transitions transitions{tags, work.in("transition").data<float>()};
    if (work.flag("include_bos_eos_tag")) {
        require(tags > 1, "it has no tags for the start and the end");
        transitions.start = transitions.between + (tags - 1) * tags;
        transitions.end = transitions.start - tags;
    }
    const std::vector<Sequence> sequences = paddedSequences(work);
    require(!sequences.empty() && std::ranges::count(sequences, 0, &Sequence::length) == 0, "a sequence is empty");
    const std::int64_t longest = std::ranges::max(sequences, {}, &Sequence::length).length;
    const Tensor paths = Tensor::zeros(DType::Int64, {x.dims[0], longest});
    float* score = work.output().data<float>();
    for (std::int64_t* path = paths.data<std::int64_t>(); const auto& [first, length] : sequences) {
        *score++ = bestPath(x.data<float>() + first * tags, length, transitions, std::exchange(path, path + longest));
    }
    work.give(paths, 1);
}

} // namespace

void addSequences(Kernels& kernels)
{
    kernels.add({"sequence_pool"}, poolSequences);
    kernels.add({"sequence_softmax"}, softmaxOfSequences);
    kernels.add({"sequence_reverse"}, reverseSequences);
    kernels.add({"crf_decoding"}, decodeCrf);
    kernels.add({"viterbi_decode"}, decodeViterbi);
}

} // namespace shears::engines
