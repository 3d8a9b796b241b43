#include "core/convert/to_onnx/forms.h"

namespace shears::to_onnx {
namespace {

/// What a slice takes of one axis. The terms are scalars.
struct Stretch {
    std::int64_t axis = 0;
    Term start;
    Term end;
    Term step;
    bool isDropped = false;
};

std::vector<Stretch> stretchesOf(const Step& step)
{
    Builder& builder = step.builder();
    const Term x = step.term();
    const Dims axes = step.integers("axes");
    const Term starts = step.sizes("starts");
    const Term ends = step.sizes("ends");
    const Term steps = step.knows("strides") ? step.sizes("strides") : builder.list(Dims(axes.size(), 1));
    require(knownIn(starts).size() == axes.size() && knownIn(ends).size() == axes.size() &&
                knownIn(steps).size() == axes.size(),
            "it needs a start, an end and a step for each of its {} axes", axes.size());
    std::vector<Stretch> all;
    for (std::int64_t i = 0; const std::int64_t given : axes) {
        const std::size_t axis = axisIn(given, x.rank());
        const auto isThis = [&](std::int64_t other) { return axisIn(other, x.rank()) == axis; };
        Stretch& one =
            all.emplace_back(Stretch{static_cast<std::int64_t>(axis), pick(starts, 0, i), pick(ends, 0, i),
                                     pick(steps, 0, i), std::ranges::any_of(step.integers("decrease_axis"), isThis)});
        ++i;
        const std::int64_t stride = knownIn(one.step).front();
        require(stride != 0, "its step is 0");
        if (stride > 0) {
            continue;
        }
        // Paddle 2 ends x[::-1] at -1. Unlike ONNX, Paddle takes nothing backwards from before the first position.
        const Term size = sizeOf(x, one.axis);
        const Term goesBack = one.step < 0.0;
        one.end = clamp(one.end, -1e15, 1e15);
        if (step.semantics() == Semantics::Paddle2) {
            one.end = where(goesBack & equal(one.end, -1), -1e15, one.end);
        }
        if (knownIn(one.start).front() < -1) {
            one.end = where(goesBack & (one.start < 0.0 - size), 0.0, one.end);
        }
    }
    return all;
}

Term sliced(Term x, const std::vector<Stretch>& stretches)
{
    const auto listed = [&](Term Stretch::* member) {
        return listOf(x.builder(), collect(stretches, [member](const Stretch& one) { return Operand(one.*member); }));
    };
    return slice(x, listed(&Stretch::start), listed(&Stretch::end), collect(stretches, &Stretch::axis),
                 listed(&Stretch::step));
}

void takeSlice(Step& step)
{
    std::vector<Stretch> stretches = stretchesOf(step);
    std::map<std::int64_t, Term, std::greater<>> dropped;
    for (const std::int64_t axis : step.integers("decrease_axis")) {
        dropped[static_cast<std::int64_t>(axisIn(axis, step.term().rank()))] = step.builder().number(0, DType::Int64);
    }
    for (const Stretch& one : stretches) {
        if (one.isDropped) {
            dropped[one.axis] = one.start;
        }
    }
    std::erase_if(stretches, std::mem_fn(&Stretch::isDropped));
    Term x = sliced(step.term(), stretches);
    for (const auto& [axis, position] : dropped) {
        x = x.size(axis) == 1 ? squeeze(x, {axis}) : gather(x, position, axis);
    }
    step.yield(x);
}

/// Gives the new value the rank of the whole tensor. It lines up with the slice as Python sees it: without the dropped
/// axes, and with those that None adds.
Term valueToSet(const Step& step)
{
    const Term x = step.term();
    Term value = step.has("tensor")
                     ? cast(step.term("tensor"), x.dtype())
                     : step.builder().constant(step.literal("values", x.dtype()).reshaped(step.integers("shape")));
    const Dims dropped = collect(step.integers("decrease_axis"),
                                 [&](auto axis) { return static_cast<std::int64_t>(axisIn(axis, x.rank())); });
    std::int64_t rank = std::ssize(x.dims()) - std::ssize(dropped);
    Dims added;
    for (const std::int64_t axis : step.integers("none_axes")) {
        const auto before = std::ranges::count_if(dropped, [axis](std::int64_t each) { return each < axis; });
        added.push_back(std::clamp<std::int64_t>(axis - before + std::ssize(added), 0, rank++));
    }
    while (std::ssize(value.dims()) != rank) {
        value = std::ssize(value.dims()) > rank ? squeeze(value, {0}) : unsqueeze(value, {0});
    }
    return unsqueeze(squeeze(value, added), dropped);
}

void setSlice(Step& step)
{
    const Term x = step.term();
    const Term value = valueToSet(step);
    std::vector<Stretch> stretches = stretchesOf(step);
    const auto placesIn = [&](Stretch one) {
        const Term size = sizeOf(x, std::exchange(one.axis, 0));
        return one.isDropped ? flatten(where(one.start < 0.0, one.start + size, one.start))
                             : sliced(positions(size), {one});
    };
    if (stretches.size() == 1) {
        const std::int64_t axis = stretches.front().axis;
        const Term places = placesIn(stretches.front());
        const Term sizes = shapeOf(x);
        const Term shape =
            listOf(step.builder(), {slice(sizes, 0, 0, axis), shapeOf(places), slice(sizes, 0, axis + 1, toTheEnd)});
        step.yield(scatterElements(x, expand(along(places, axis, x.rank()), shape), expand(value, shape), axis));
        return;
    }
    Term places = step.builder().number(0, DType::Int64);
    for (const std::int64_t axis : allAxes(x)) {
        const auto own = std::ranges::find(stretches, axis, &Stretch::axis);
        const Term size = sizeOf(x, axis);
        places = places * size + along(own == stretches.end() ? positions(size) : placesIn(*own), axis, x.rank());
    }
    const Term flat = scatterElements(flatten(x), flatten(places), flatten(expand(value, shapeOf(places))), 0);
    step.yield(reshape(flat, shapeOf(x)));
}

Term indicesOf(const Step& step)
{
    require(isIndex(step.term("index").dtype()), "its indices are {}", nameOf(step.term("index").dtype()));
    return step.term("index");
}

void gatherRows(Step& step)
{
    const Term indices = indicesOf(step);
    step.yield(gather(step.term(), indices.rank() == 2 ? squeeze(indices, {1}) : indices, step.integer("axis")));
}

void gatherPoints(Step& step)
{
    const Term indices = cast(indicesOf(step), DType::Int64);
    if (indices.size(-1) == 0) {
        step.yield(
            expand(step.term(), listOf(step.builder(), {slice(shapeOf(indices), 0, 0, -1), shapeOf(step.term())})));
        return;
    }
    step.yield(step.builder().add("GatherND", {step.term(), indices}, Outline{step.in().dtype, step.outline().dims}));
}

/// Unlike ScatterND, this goes through the rows in their order, so that the last of several updates counts.
Term updateRows(Term x, Term rows, Term updates, bool adds)
{
    x.builder().needOpset(adds ? 16 : 0);
    const Term shape = listOf(x.builder(), {shapeOf(rows), slice(shapeOf(x), 0, 1, toTheEnd)});
    updates = updates.rank() == 0 ? expand(updates, shape) : reshape(updates, shape);
    return scatterElements(x, expand(along(rows, 0, x.rank()), shape), updates, 0,
                           adds ? Settings{{"reduction", "add"}} : Settings());
}

void scatter(Step& step)
{
    const Term rows = flatten(indicesOf(step));
    const bool adds = !step.flag("overwrite");
    const Term x = adds ? updateRows(step.term(), rows, step.builder().number(0, step.in().dtype), false) : step.term();
    step.yield(updateRows(x, rows, step.term("updates"), adds));
}

void addAtPoints(Step& step)
{
    const Term x = step.term();
    const Term indices = cast(indicesOf(step), DType::Int64);
    const std::int64_t depth = indices.size(-1);
    require(depth > 0, "it cannot take the positions {} of {}", step.in("index"), step.in());
    Term rows = step.builder().number(0, DType::Int64);
    for (std::int64_t axis = 0; axis < depth; ++axis) {
        rows = rows * sizeOf(x, axis) + combine("Mod", pick(indices, -1, axis), sizeOf(x, axis));
    }
    const Term matrix = merge(x, 0, static_cast<std::size_t>(depth));
    step.yield(reshape(updateRows(matrix, flatten(rows), step.term("updates"), true), shapeOf(x)));
}

void putAtIndices(Step& step)
{
    const Term x = step.term();
    Terms coordinates;
    for (const Term index : step.terms("indices")) {
        const bool isMask = index.dtype() == DType::Bool;
        require(isMask ? index.rank() > 0 : isIndex(index.dtype()), "its indices are {}", nameOf(index.dtype()));
        for (const std::int64_t axis : isMask ? allAxes(index) : Dims{0}) {
            coordinates.push_back(isMask ? pick(nonzero(index), 1, axis) : cast(index, DType::Int64));
        }
    }
    require(!coordinates.empty() && coordinates.size() <= x.rank(), "its indices do not fit {}", step.in());
    Term rows = step.builder().number(0, DType::Int64);
    for (std::int64_t axis = 0; const Term along : coordinates) {
        const Term size = sizeOf(x, axis++);
        rows = rows * size + combine("Mod", along, size);
    }
    const Term rest = slice(shapeOf(x), 0, std::ssize(coordinates), toTheEnd);
    const Term updates = expand(step.term("value"), listOf(step.builder(), {shapeOf(rows), rest}));
    const Term matrix = merge(x, 0, coordinates.size());
    step.yield(reshape(updateRows(matrix, flatten(rows), updates, step.flag("accumulate")), shapeOf(x)));
}

void putAlongAxis(Step& step)
{
    const std::string_view reduction =
        step.oneOf("reduce", {"assign", "add", "mul", "multiply", "mean", "amax", "amin"});
    const Term indices = indicesOf(step);
    const Term values = step.term("value");
    const std::int64_t axis = step.integer("axis");
    Term x = step.term();
    if (reduction == "assign") {
        step.yield(scatterElements(x, indices, values, axis));
        return;
    }
    require(reduction != "mean" || isFloating(x.dtype()),
            "it takes a mean of integers, which the versions round differently");
    const bool takesExtreme = reduction == "amax" || reduction == "amin";
    const bool multiplies = reduction.starts_with("mul");
    step.builder().needOpset(takesExtreme ? 18 : 16);
    const auto filled = [&](Term like, double value) {
        return expand(step.builder().number(value, x.dtype()), shapeOf(like));
    };
    const bool includesSelf = step.flag("include_self");
    if (!includesSelf) {
        // What was there makes way for a number that changes no result.
        x = scatterElements(x, indices, takesExtreme ? values : filled(indices, multiplies ? 1 : 0), axis);
    }
    const char* name = multiplies ? "mul" : !takesExtreme ? "add" : reduction == "amax" ? "max" : "min";
    x = scatterElements(x, indices, values, axis, {{"reduction", name}});
    if (reduction == "mean") {
        const Term counts =
            scatterElements(filled(x, includesSelf ? 1 : 0), indices, filled(indices, 1), axis, {{"reduction", "add"}});
        x = x / maximum(counts, 1);
    }
    step.yield(x);
}

void findNonzero(Step& step)
{
    require(step.term().rank() > 0, "its input is a scalar");
    step.yield(nonzero(step.term()));
}

} // namespace

void addIndexingForms(Forms& forms)
{
    forms.addForAnyShape({"slice", "strided_slice"}, takeSlice);
    forms.add({"set_value", "set_value_with_tensor"}, setSlice);
    forms.addForAnyShape({"gather", "index_select"}, gatherRows);
    forms.add({"gather_nd"}, gatherPoints);
    forms.add({"take_along_axis", "index_sample"},
              [](Step& step) { step.yield(gatherElements(step.term(), indicesOf(step), step.integer("axis"))); });
    forms.add({"masked_select"}, [](Step& step) {
        step.yield(compress(flatten(step.term()), flatten(expand(step.term("mask"), shapeOf(step.term())))));
    });
    forms.add({"put_along_axis"}, putAlongAxis);
    forms.add({"index_put"}, putAtIndices);
    forms.add({"where_index"}, findNonzero);
    forms.add({"scatter"}, scatter);
    forms.add({"scatter_nd_add"}, addAtPoints);
}

} // namespace shears::to_onnx
