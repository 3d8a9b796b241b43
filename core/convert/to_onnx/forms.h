#pragma once

#include "core/convert/to_onnx/step.h"

// A form writes one type of op in ONNX, for both Paddle formats. It computes what the op's kernel does, for every size
// that is open, or it refuses:
//
//     forms.add({"softsign"}, [](Step& step) { step.yield(apply("Softsign", step.term())); });

namespace shears::to_onnx {

struct Form {
    std::function<void(Step&)> write;
    /// Otherwise the form also serves where the shape rule knows too little, and checks the op itself.
    bool needsRule = true;
};

class Forms {
public:
    using Types = std::initializer_list<std::string_view>;

    static const Forms& all();
    /// Gives null if there is none.
    const Form* find(const OpDefinition& definition) const;

    /// The types are spelt as those of kernels are.
    void add(Types types, const std::function<void(Step&)>& write) { add(types, Form{write}); }
    void addForAnyShape(Types types, const std::function<void(Step&)>& write) { add(types, Form{write, false}); }

private:
    void add(Types types, const Form& form);

    std::unordered_map<const OpDefinition*, Form> m_forms;
};

void addActivationForms(Forms& forms);
void addAlgebraForms(Forms& forms);
void addArithmeticForms(Forms& forms);
void addArrayForms(Forms& forms);
void addBoxForms(Forms& forms);
void addConvolutionForms(Forms& forms);
void addIndexingForms(Forms& forms);
void addLayerForms(Forms& forms);
void addMakingForms(Forms& forms);
void addMovingForms(Forms& forms);
void addQuantisationForms(Forms& forms);
void addReductionForms(Forms& forms);
void addSamplingForms(Forms& forms);
void addSequenceForms(Forms& forms);
void addSuppressionForms(Forms& forms);

/// Applies the op's shape rule, and then writes the steps of the composition that it gives, or else the op's own form.
void writeOp(const OpDefinition& definition, const Form& form, Step& step);

/// Gives for each of `rows` the group that it lies in, if the groups follow each other and have these sizes.
Term groupsOfRows(Term rows, Term counts);
/// Rounds a half away from zero, as Paddle 2 does.
Term roundAway(Term x);
/// Gives for each row of the operand `boxes` the image that it lies in, by the operand `counts`.
Term imagesOfBoxes(const Step& step, bool isOneImage);

inline void requireInference(bool isInTestMode)
{
    require(isInTestMode, "it is in training mode; cut the program for inference first");
}

} // namespace shears::to_onnx
