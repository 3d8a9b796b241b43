#pragma once

#include "core/engines/native/work.h"
#include "core/ops/catalogue.h"

#include <unordered_map>

namespace shears::engines {

/// How a kernel takes the elements of `x` and `y`. All other operands come in the usual order.
enum class Order : std::uint8_t { Usual, Any };

struct Kernel {
    void (*compute)(Work& work) = nullptr;
    Order order = Order::Usual;
};

class Kernels {
public:
    static const Kernels& all();

    /// Null if there is none.
    const Kernel* find(const OpDefinition& entry) const;
    /// `types` has spaces between the ops, each spelt as in legacy, or else as in PIR.
    void add(std::string_view types, void (*compute)(Work&), Order order = Order::Usual);

private:
    std::unordered_map<const OpDefinition*, Kernel> m_kernels;
};

// One for each file in kernels/.
void addActivations(Kernels& kernels);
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

} // namespace shears::engines
