#pragma once

#include "core/engines/native/work.h"

#include <unordered_map>

namespace shears::engines {

/// The order in memory in which a kernel takes the elements of `x` and `y`. Convolutions and poolings leave their
/// results with the channels last, which only a kernel of any order sees. All other operands come in the usual order.
enum class Order : std::uint8_t { Usual, Any };

struct Kernel {
    void (*compute)(Work& work) = nullptr;
    Order order = Order::Usual;
    /// It takes halves as they are. Any other kernel gets them as float32.
    bool takesHalves = false;

    /// Computes an op whose shape rule has run: by the composition that the rule has given it, or else by `compute`.
    void run(Work& work) const;
};

/// Runs the steps of the work's composition, each by its own kernel.
void runComposition(Work& work);

class Kernels {
public:
    static const Kernels& all();

    /// Returns null for an op that the executor cannot run.
    const Kernel* find(const OpDefinition& definition) const;

    using Types = std::initializer_list<std::string_view>;
    /// Each type is spelt as in legacy, or as in PIR if legacy lacks it. Throws a logic_error for a type that has no
    /// definition with a shape rule, or that has a kernel already.
    void add(Types types, void (*compute)(Work&), Order order = Order::Usual);
    void addInAnyOrder(Types types, void (*compute)(Work&)) { add(types, compute, Order::Any); }

private:
    std::unordered_map<const OpDefinition*, Kernel> m_kernels;
};

// Each file in kernels/ registers its kernels with one of these.
void addActivations(Kernels& kernels);
void addAlgebra(Kernels& kernels);
void addArithmetic(Kernels& kernels);
void addBoxes(Kernels& kernels);
void addConvolutions(Kernels& kernels);
void addIndexing(Kernels& kernels);
void addMaking(Kernels& kernels);
void addMoving(Kernels& kernels);
void addNormalisations(Kernels& kernels);
void addProducts(Kernels& kernels);
void addProposals(Kernels& kernels);
void addQuantisation(Kernels& kernels);
void addRecurrences(Kernels& kernels);
void addReductions(Kernels& kernels);
void addSampling(Kernels& kernels);
void addSequences(Kernels& kernels);
void addSuppression(Kernels& kernels);
void addVolumes(Kernels& kernels);

} // namespace shears::engines
