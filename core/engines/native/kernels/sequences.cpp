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

void resetLod(Work& work)
{
    Tensor out = work.in();
    require(out.rank() > 0, "its input is a scalar");
    if (work.has("y") && !work.in("y").lod.empty()) {
        out.lod = work.in("y").lod;
    } else {
        out.lod.resize(work.flag("append") ? out.lod.size() : 0);
        out.lod.push_back(work.integers(work.has("y") ? "y" : "target_lod"));
    }
    checkLod(out);
    work.give(out);
}

/// Repeats each sequence of `x`, or without a LoD each row, as often as the matching sequence of `y` is long.
void expandSequences(Work& work)
{
    const Tensor& x = work.in();
    const Tensor& y = work.in("y");
    checkLod(y);
    require(y.rank() > 0 && x.lod.size() <= 1, "its input is {}, which Shears does not handle", x);
    const Lod levels = y.lod.empty() ? Lod{{0, y.dims.front()}} : y.lod;
    const Dims& offsets = levels[axisIn(work.integer("ref_level"), levels.size())];
    std::vector<Sequence> sequences = x.lod.empty() ? std::vector<Sequence>() : sequencesOf(x);
    for (std::int64_t row = 0; x.lod.empty() && row < x.dims.front(); ++row) {
        sequences.push_back({row, 1});
    }
    agreed(std::ssize(sequences), std::ssize(offsets) - 1, phrase("its batch sizes"));
    Dims rows;
    Dims ends{0};
    for (std::size_t i = 0; i < sequences.size(); ++i) {
        for (std::int64_t turn = offsets[i]; turn < offsets[i + 1]; ++turn) {
            std::ranges::copy(std::views::iota(sequences[i].first, sequences[i].first + sequences[i].length),
                              std::back_inserter(rows));
            ends.push_back(std::ssize(rows));
        }
    }
    Tensor out = taken(x, 0, rows);
    out.lod = x.lod.empty() ? Lod() : Lod{ends};
    work.give(out);
}

/// Each row of the context has its own block of the filter, and is 0 outside the sequence.
void convolveSequences(Work& work)
{
    work.expectDefault("context_stride");
    work.expectDefault("padding_trainable");
    const Tensor& x = work.in();
    Tensor out = Tensor::zeros(DType::Float32, work.outline().dims);
    const std::int64_t depth = x.dims[1];
    const std::int64_t width = out.dims[1];
    const std::int64_t start = work.integer("context_start");
    const std::int64_t taps = depth > 0 ? work.integer("context_length") : 0;
    for (const auto& [first, length] : sequencesOf(x)) {
        for (std::int64_t tap = 0; tap < taps; ++tap) {
            const std::int64_t shift = start + tap;
            if (const std::int64_t rows = length - std::abs(shift); rows > 0) {
                const std::int64_t row = first + std::max<std::int64_t>(-shift, 0);
                dnn::addProduct({rows, width, depth}, x.data<float>() + (row + shift) * depth,
                                work.in("filter").data<float>() + tap * depth * width, out.data<float>() + row * width);
            }
        }
    }
    out.lod = x.lod;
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
    kernels.add({"sequence_expand"}, expandSequences);
    kernels.add({"sequence_conv"}, convolveSequences);
    kernels.add({"lod_reset"}, resetLod);
    kernels.add({"crf_decoding"}, decodeCrf);
    kernels.add({"viterbi_decode"}, decodeViterbi);
}

} // namespace shears::engines
