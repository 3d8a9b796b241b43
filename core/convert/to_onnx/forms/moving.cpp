#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"

namespace shears::to_onnx {
namespace {

void reshapeAsTold(Step& step)
{
    const Term x = step.term();
    const Tensor& outline = step.outline();
    if (outline.dtype != DType::Unknown && outline.count() == 0) {
        // ONNX takes a 0 for the size that was there before.
        require(isKnown(outline.dims), "the rank of its result is not known");
        step.yield(step.builder().constant(Tensor::zeros(outline.dtype, outline.dims)));
        return;
    }
    step.yield(reshape(x, step.sizes("shape")));
}

void squeezeAxes(Step& step)
{
    Builder& builder = step.builder();
    const Term x = step.term();
    const bool namesAxes = !step.integers("axis").empty();
    const std::vector<bool> isNamed = reducedAxes(step);
    Dims axes = allAxes(x);
    std::erase_if(axes, [&](std::int64_t axis) {
        return !isNamed[static_cast<std::size_t>(axis)] || (isKnown(x.size(axis)) && x.size(axis) != 1);
    });
    if (std::ranges::all_of(axes, [&x](std::int64_t axis) { return isKnown(x.size(axis)); }) ||
        (builder.fixesRanks && namesAxes)) {
        step.yield(squeeze(x, axes));
        return;
    }
    builder.hasOpenedRank = true;
    const Term goes = builder.constant(Tensor::of({std::ssize(isNamed)}, isNamed)) & equal(shapeOf(x), 1);
    step.yield(reshape(x, compress(shapeOf(x), ~goes)));
}

void unsqueezeAxes(Step& step)
{
    Dims added;
    for (const std::int64_t given : step.integers("axis")) {
        const auto axis = static_cast<std::int64_t>(axisIn(given, step.term().rank() + added.size() + 1));
        std::ranges::transform(added, added.begin(), [axis](auto other) { return other >= axis ? other + 1 : other; });
        added.push_back(axis);
    }
    step.yield(unsqueeze(step.term(), added));
}

Term withRank(Term x, std::size_t rank)
{
    Dims axes(rank - std::min(rank, x.rank()));
    std::ranges::generate(axes, [next = 0]() mutable { return next++; });
    return unsqueeze(x, axes);
}

void flattenRange(Step& step)
{
    const Term x = withRank(step.term(), 1);
    step.yield(merge(x, axisIn(step.integer("start_axis"), x.rank()), axisIn(step.integer("stop_axis"), x.rank()) + 1));
}

void flattenToMatrix(Step& step)
{
    step.yield(step.builder().add("Flatten", {step.term()}, Outline{step.in().dtype, step.outline().dims},
                                  {{"axis", step.integer("axis")}}));
}

void expandTo(Step& step)
{
    if (step.has("y")) {
        step.yield(expand(step.term(), shapeOf(step.term("y"))));
        return;
    }
    // Paddle keeps a size with -1, and ONNX with 1.
    const Term given = step.sizes("shape");
    std::vector<Operand> shape;
    for (const std::int64_t size : knownIn(given)) {
        const Term one = pick(given, 0, std::ssize(shape));
        const std::optional<std::vector<Item>> items = one.slot().items;
        const bool isMeasured = items && !Term(step.builder(), items->front().source).operandsOf("Shape").empty();
        shape.emplace_back(size == unknownInteger && isMeasured ? one : apply("Abs", one));
    }
    step.yield(expand(step.term(), listOf(step.builder(), shape)));
}

void tile(Step& step)
{
    const Term given = step.sizes("repeats");
    const Term x = withRank(step.term(), knownIn(given).size());
    const Term repeats =
        listOf(step.builder(), {step.builder().list(Dims(x.rank() - knownIn(given).size(), 1)), given});
    const Dims counts = knownIn(repeats);
    step.yield(std::ranges::count(counts, 1) == std::ssize(counts)
                   ? x
                   : step.builder().add("Tile", {x, repeats}, Outline{x.dtype(), step.outline().dims}));
}

void splitAlong(Step& step)
{
    const Term x = step.term();
    const std::int64_t axis = step.integer("axis");
    if (!step.outlines().empty()) {
        const Dims sections =
            collect(step.outlines(), [&](const Tensor& part) { return part.dims[axisIn(axis, x.rank())]; });
        if (isKnown(sections)) {
            step.yield(split(x, axis, sections));
            return;
        }
    }
    const Term size = sizeOf(x, axis);
    const std::int64_t count = step.integer("num");
    Term sections =
        count > 0 ? expand(size / static_cast<double>(count), step.builder().list({count})) : step.sizes("sections");
    if (count <= 0) {
        sections = where(sections < 0.0, size - reduce("ReduceSum", maximum(sections, 0.0), {0}), sections);
    }
    Terms parts;
    Term start = step.builder().list({0});
    for (std::int64_t i = 0; i < sections.size(0); ++i) {
        const Term end = start + slice(sections, 0, i, i + 1);
        parts.push_back(slice(x, std::exchange(start, end), end, {axis}));
    }
    step.yield(parts);
}

void unstack(Step& step)
{
    Terms parts;
    while (parts.size() < step.outlines().size()) {
        parts.push_back(pick(step.term(), step.integer("axis"), std::ssize(parts)));
    }
    step.yield(parts);
}

void padWith(Step& step, Term before, Term after)
{
    const Term x = step.term();
    const std::string_view mode = step.oneOf("mode", {"constant", "reflect", "replicate", "edge", "circular"});
    if (mode != "circular") {
        const Term value = step.knows("value") ? step.scalar("value", x.dtype()) : step.builder().number(0, x.dtype());
        const char* name = mode == "reflect" ? "reflect" : mode.empty() || mode == "constant" ? "constant" : "edge";
        step.yield(pad(x, concat({before, after}, 0), value, name));
        return;
    }
    Term result = x;
    for (const std::int64_t axis : allAxes(x)) {
        if (knownIn(before)[static_cast<std::size_t>(axis)] != 0 ||
            knownIn(after)[static_cast<std::size_t>(axis)] != 0) {
            const Term size = sizeOf(x, axis);
            const Term places =
                range(0.0 - pick(before, 0, axis), size + pick(after, 0, axis), step.builder().number(1, DType::Int64));
            result = gather(result, combine("Mod", places, size), axis);
        }
    }
    step.yield(result);
}

void padEachAxis(Step& step)
{
    const Term pairs = reshape(step.sizes("paddings"), {-1.0, 2});
    padWith(step, pick(pairs, 1, 0), pick(pairs, 1, 1));
}

void padImage(Step& step)
{
    Builder& builder = step.builder();
    const Term given = step.sizes("paddings");
    const std::size_t rank = step.term().rank();
    require((rank == 4 || rank == 5) && knownIn(given).size() == 2 * (rank - 2), "its 'paddings' do not fit {}",
            step.in());
    const auto side = [&](std::int64_t which) {
        // pad3d lists the last axis first.
        const Term own =
            gather(given, builder.list(rank == 5 ? Dims{4 + which, 2 + which, which} : Dims{which, 2 + which}), 0);
        return listOf(builder,
                      step.isNhwc() ? std::vector<Operand>{0.0, own, 0.0} : std::vector<Operand>{0.0, 0.0, own});
    };
    padWith(step, side(0), side(1));
}

void roll(Step& step)
{
    const Term shifts = step.sizes("shifts");
    Term x = step.knows("axis") ? step.term() : flatten(step.term());
    for (std::int64_t i = 0; const std::int64_t axis : x.rank() > 0 ? step.integers("axis", {0}) : Dims()) {
        const Term size = sizeOf(x, axis);
        const Term cut = flatten(size - combine("Mod", pick(shifts, 0, i++), maximum(size, 1)));
        x = concat(
            {slice(x, cut, step.builder().list({toTheEnd}), {axis}), slice(x, step.builder().list({0}), cut, {axis})},
            axis);
    }
    step.yield(step.knows("axis") ? x : reshape(x, shapeOf(step.term())));
}

void flip(Step& step)
{
    const Dims axes = step.term().rank() > 0 ? step.integers("axis") : Dims();
    const auto all = [&](std::int64_t number) { return step.builder().list(Dims(axes.size(), number)); };
    step.yield(slice(step.term(), all(-1), all(toTheStart), axes, all(-1)));
}

void repeatInPlace(Step& step)
{
    const Term x = step.term();
    const std::int64_t axis = step.integer("axis");
    const Term repeats = step.sizes("repeats");
    if (step.has("repeats")) {
        step.yield(gather(x, groupsOfRows(positions(reduce("ReduceSum", repeats, {0})), repeats), axis));
        return;
    }
    const Term count = pick(repeats, 0, 0);
    step.yield(gather(x, positions(sizeOf(x, axis) * count) / maximum(count, 1), axis));
}

void broadcastAll(Step& step)
{
    const Terms all = step.terms();
    step.yield(collect(all, [&all](Term x) {
        for (const Term other : all) {
            x = other == x ? x : expand(x, shapeOf(other));
        }
        return x;
    }));
}

void keepTriangle(Step& step)
{
    const Term x = step.term();
    const Term above = positions(sizeOf(x, -1)) - unsqueeze(positions(sizeOf(x, -2)), {1});
    const double diagonal = step.number("diagonal");
    step.yield(where(step.flag("lower") ? above > diagonal : above < diagonal, 0.0, x));
}

void shufflePixels(Step& step)
{
    const Dims& dims = step.outline().dims;
    const Outline result{step.in().dtype, step.isNhwc() ? Dims{dims[0], dims[3], dims[1], dims[2]} : dims};
    step.yieldImage(step.builder().add("DepthToSpace", {step.image()}, result,
                                       {{"blocksize", step.integer("upscale_factor")}, {"mode", "CRD"}}));
}

void shuffleChannels(Step& step)
{
    const Term x = step.term();
    const double groups = step.number("group");
    require(groups > 0, "it has no groups");
    const Term grouped = reshape(x, {0.0, groups, sizeOf(x, 1) / groups, -1.0});
    step.yield(reshape(transpose(grouped, {0, 2, 1, 3}), shapeOf(x)));
}

} // namespace

void addMovingForms(Forms& forms)
{
    forms.addForAnyShape({"reshape2", "reshape"}, reshapeAsTold);
    forms.addForAnyShape({"squeeze2", "squeeze"}, squeezeAxes);
    forms.addForAnyShape({"unsqueeze2", "unsqueeze"}, unsqueezeAxes);
    forms.add({"flatten_contiguous_range"}, flattenRange);
    forms.add({"flatten2", "flatten"}, flattenToMatrix);
    forms.add({"transpose2", "transpose"},
              [](Step& step) { step.yield(transpose(step.term(), step.integers("perm"))); });
    forms.add({"expand_v2", "expand_as_v2"}, expandTo);
    forms.add({"tile", "expand"}, tile);
    forms.addForAnyShape({"concat"}, [](Step& step) {
        require(!step.terms().empty(), "it has nothing to join");
        step.yield(concat(collect(step.terms(), [](Term part) { return withRank(part, 1); }), step.integer("axis")));
    });
    forms.add({"stack"}, [](Step& step) { step.yield(stack(step.terms(), step.integer("axis"))); });
    forms.addForAnyShape({"split", "split_with_num"}, splitAlong);
    forms.add({"unstack", "unbind"}, unstack);
    forms.addForAnyShape({"pad"}, padEachAxis);
    forms.addForAnyShape({"pad2d", "pad3d"}, padImage);
    forms.add({"repeat_interleave", "repeat_interleave_with_tensor_index"}, repeatInPlace);
    forms.add({"broadcast_tensors"}, broadcastAll);
    forms.add({"roll"}, roll);
    forms.add({"flip", "reverse"}, flip);
    forms.add({"tril_triu", "tril", "triu"}, keepTriangle);
    forms.add({"pixel_shuffle"}, shufflePixels);
    forms.add({"shuffle_channel"}, shuffleChannels);
}

} // namespace shears::to_onnx
