#include "core/convert/to_onnx/forms.h"

// An array is a list of terms as long as its indices are constants, and an ONNX sequence from then on.

namespace shears::to_onnx {
namespace {

const Held& arrayOf(const Step& step, std::string_view operand)
{
    static const Held empty{Terms()};
    require(step.has(operand), "it has no array");
    return step.held(operand).front() ? step.held(operand).front() : empty;
}

Term lengthOf(Builder& builder, const Held& array)
{
    return array.items ? builder.number(static_cast<double>(array.items->size()), DType::Int64)
                       : builder.add("SequenceLength", {array.term}, Outline{DType::Int64, Dims()});
}

void writeToArray(Step& step)
{
    Builder& builder = step.builder();
    const Held& array = arrayOf(step, "array");
    const Term x = step.term();
    if (array.items && step.isFixed("index") && step.integer("index") >= 0) {
        constexpr std::int64_t longest = 1'000'000;
        const auto index = static_cast<std::size_t>(std::min(step.integer("index"), longest));
        Terms items = *array.items;
        items.resize(std::max(items.size(), index + 1));
        items[index] = x;
        step.yield(items);
        return;
    }
    const Term old = termOf(builder, array, x.dtype());
    const Outline item{x.dtype(), x.outline().dims, true};
    const Outline result = eitherOf(array.items && array.items->empty() ? item : old.outline(), item);
    const Term index = step.scalar("index", DType::Int64);
    const Term length = lengthOf(builder, old);
    const auto inserted = [&](Term at) { return builder.add("SequenceInsert", {old, x, at}, result); };
    if (index == length) {
        step.yield(inserted({}));
        return;
    }
    const auto replace = [&] { return Terms{builder.add("SequenceErase", {inserted(index), index + 1}, result)}; };
    step.yield(branch(index < length, replace, [&] { return Terms{inserted(index)}; }).front());
}

void readFromArray(Step& step)
{
    const Held& array = arrayOf(step, "array");
    if (array.items && step.isFixed("index")) {
        const std::int64_t index = step.integer("index");
        require(index >= 0 && index < std::ssize(*array.items), "its array has no element {}", index);
        step.yield((*array.items)[static_cast<std::size_t>(index)]);
        return;
    }
    const Term sequence = termOf(step.builder(), array, DType::Unknown);
    step.yield(step.builder().add("SequenceAt", {sequence, step.scalar("index", DType::Int64)},
                                  Outline{sequence.dtype(), sequence.outline().dims}));
}

void joinArray(Step& step)
{
    Builder& builder = step.builder();
    const Held& array = arrayOf(step, "x");
    const std::int64_t axis = step.integer("axis");
    const bool stacks = step.flag("use_stack");
    const auto lengthAlong = [&](Term item) {
        const bool hasAxis = axis < std::ssize(item.dims()) && item.rank() > 0;
        return cast(hasAxis ? sizeOf(item, axis) : builder.number(1, DType::Int64), DType::Int32);
    };
    if (array.items) {
        require(!array.items->empty(), "its array is empty");
        step.yield(stacks ? stack(*array.items, axis) : concat(*array.items, axis));
        step.yield(stack(collect(*array.items, lengthAlong), 0), 1);
        return;
    }
    Outline result{array.term.dtype(), array.term.outline().dims};
    if (result.dims && stacks) {
        result.dims->insert(result.dims->begin() + static_cast<long>(axisIn(axis, result.dims->size() + 1)),
                            unknownSize);
    } else if (result.dims) {
        result.dims->at(axisIn(axis, result.dims->size())) = unknownSize;
    }
    step.yield(builder.add("ConcatFromSequence", {array.term}, result, {{"axis", axis}, {"new_axis", stacks}}));
    if (step.wants(1) && result.dims) {
        Loop loop(builder);
        const Term item =
            builder.add("SequenceAt", {array.term, loop.iteration()}, Outline{result.dtype, array.term.dims()});
        const Turn turn{.collected = {lengthAlong(item)}};
        builder.leave();
        const Term length = lengthOf(builder, array);
        builder.reenter(item.slot().graph);
        step.yield(loop.finish(length, {}, {}, turn).front(), 1);
    }
}

} // namespace

void addArrayForms(Forms& forms)
{
    forms.addForAnyShape({"assign", "assign_out", "share_data", "print"}, [](Step& step) {
        require(step.has("x"), "it has nothing to copy");
        step.yield(step.held("x").front());
    });
    forms.addForAnyShape({"combine", "builtin.split"}, [](Step& step) { step.yield(step.terms()); });
    forms.addForAnyShape({"builtin.slice", "read_from_array"}, readFromArray);
    forms.add({"create_array"}, [](Step& step) { step.yield(Terms()); });
    forms.add({"write_to_array"}, writeToArray);
    forms.add({"lod_array_length"},
              [](Step& step) { step.yield(flatten(lengthOf(step.builder(), arrayOf(step, "x")))); });
    forms.add({"tensor_array_to_tensor"}, joinArray);
}

} // namespace shears::to_onnx
