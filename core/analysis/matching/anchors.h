#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

namespace shears {

/// Describes a value or an op so that it can be found in another export of its model, without the first at hand.
///
/// People keep anchors in files. What each member means, down to the hash function, is therefore fixed for good, and
/// rests only on what a model's file says: op types, slots and wiring, but no attributes and no shapes.
struct Anchor {
    /// A value's name or `%ID`; an op's `B:I`.
    std::string name;
    /// Of the op, or of the op that writes the value; else "input", "weight", "argument" or "variable".
    std::string type;
    /// Which of the op's results it is, such as "Out[0]". Empty for an op, and for a value that is no op's result.
    std::string result;
    /// A hash of the whole program with its names. In a program that has the same, `index` says all.
    std::string program;
    std::int64_t index = 0;

    /// Inputs, weights and constants have no past to tell them apart, and are found from an op that reads them: this
    /// is its type, and `route` has the operands that lead back from it. All that follows then describes that op.
    std::string reader;
    std::string route;

    /// Seven hashes each, of the ops within 1, 2, 4, 8 and 16 steps, of all, and of all with the model's ends.
    std::string above;
    std::string below;
    /// A digit for each number of hashes in `above`, from 0 to 7: how many in `below` another op had to share as well
    /// to be more alike than any was in the first model.
    std::string unique;
    /// Which it was of the ops that look the same within 2, 4, 8 and 16 steps, as in "3/12", or "-".
    std::string among;
    /// The steps on the longest path that leads to it, and on the longest that leads on from it.
    std::int64_t depth = 0;
    std::int64_t height = 0;
    /// For eight degrees of likeness, how far in those two the nearest other such op was, or "-".
    std::string spacing;
    /// Set only where the shape of its result is all that tells it from a mirror image.
    std::string shape;
    /// How many ops of its type the model had. It is 0 in the anchors of releases that did not count them.
    std::int64_t peers = 0;
    /// What the blocks around it are to their owners, from the inside, where the file says: "else then". The hashes go
    /// by the order in which the file lists the arms, which means nothing there.
    std::string arms;

    bool operator==(const Anchor&) const = default;
};

template <typename Id>
struct Found {
    Id id;
    /// It still has the anchor's name. Otherwise its structure alone gave it away.
    bool isByName = true;
};

/// Makes and finds the anchors of one program. A name counts only where the structure bears it out, except an input's.
/// They never use the op catalogue, which grows from one release to the next.
class Anchors {
public:
    /// Linear in the program's size. The program must outlive this.
    explicit Anchors(const Program& program);

    Anchor of(ValueId value) const;
    Anchor of(OpId op) const;

    /// An error is a clause, which lists the candidates if there are several.
    Result<Found<ValueId>> findValue(const Anchor& anchor) const;
    Result<Found<OpId>> findOp(const Anchor& anchor) const;

private:
    class Finder;

    std::shared_ptr<const Finder> m_finder;
};

} // namespace shears
