#pragma once

#include "core/analysis/graph/op_graph.h"
#include "core/base/progress.h"
#include "core/formats/model.h"
#include "core/program/format.h"
#include "core/program/names.h"
#include "core/prune/plan.h"
#include "core/rewrite/edits.h"
#include "core/rewrite/renaming.h"
#include "core/rewrite/shape_folding.h"

namespace shears {

/// An open model with all that is worked out once for it. It never changes, so threads can share it.
class Document : public std::enable_shared_from_this<Document> {
public:
    explicit Document(Model model);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// See openModel().
    static Result<std::shared_ptr<const Document>> open(const Path& picked, const Path& weights = {});

    /// The file as it was opened, with these edits instead of any that this has. Ids mean the same in both. It takes
    /// about as long as opening did.
    Result<std::shared_ptr<const Document>> withEdits(const Edits& edits, const std::stop_token& stop = {}) const;
    /// Folding never looks through a feed, so a document that is folded serves only the feeds that it was folded for.
    /// This gives the one for a request, which is this one if it serves.
    Result<std::shared_ptr<const Document>> forRequest(const Request& request, const std::stop_token& stop = {}) const;
    const Document& opened() const { return m_opened ? *m_opened : *this; }
    /// This has all the edits but folding.
    const Document& unfolded() const { return m_unfolded ? *m_unfolded : *this; }
    /// Whether values are frozen, ops have become constants or branches are decided, so that even the whole model needs
    /// a plan.
    bool isFolded() const { return m_unfolded != nullptr; }
    const Edits& edits() const { return m_edits; }
    const ShapeReport& shapeReport() const { return m_shapeReport; }
    /// Fails if new shapes or attributes conflict at an op that the plan keeps, or without a plan at any.
    Status checkShapes(const Plan* plan) const;
    /// Fails if the plan keeps both a variable that has a new name and one that had that name already.
    Status checkNames(const Plan* plan) const;
    /// Names the format that the model will be saved in, which is its own unless it is to be converted.
    std::string_view savedFormat() const;

    const Model& model() const { return m_model; }
    const Program& program() const { return m_model.program; }
    const DataFlow& flow() const { return m_flow; }
    const OpGraph& graph() const { return m_graph; }
    const Names& names() const { return m_names; }

    /// What is odd about the files, whatever the cut.
    Diagnostics warnings() const;

    /// An error is a sentence that names the file.
    Result<Plan> plan(const Request& request) const;
    /// An error is a clause.
    Result<Plan> planOrClause(const Request& request) const;
    /// Of the payload, as the files hold it or else as the program declares it.
    std::uint64_t weightSize(VariableId weight) const { return m_weightSizes[weight]; }
    std::uint64_t weightSize(const Plan& plan) const;
    /// Whether people count it as a weight: some exporters put theirs into ops, as large constants.
    bool holdsWeight(ValueId value) const;
    std::uint64_t totalWeightSize() const { return m_totalWeightSize; }

    /// What the edits call for, as far as the plan keeps their ops.
    Diagnostics editWarnings(const Plan* plan) const;

    /// Makes a sentence that names the file of an error that is a clause.
    Error inFile(const Error& clause) const;

private:
    /// Folds this document, which is not folded yet, for the feeds of a request.
    Result<std::shared_ptr<const Document>> folded(const Edits& edits, const Request& request,
                                                   const std::stop_token& stop) const;

    Model m_model;
    DataFlow m_flow;
    OpGraph m_graph;
    Names m_names;
    Table<VariableId, std::uint64_t> m_weightSizes;
    std::vector<ValueId> m_largeConstants;
    std::uint64_t m_totalWeightSize = 0;
    /// Null without edits.
    std::shared_ptr<const Document> m_opened;
    Edits m_edits;
    ShapeReport m_shapeReport;
    std::vector<NameClash> m_clashes;
    /// Null unless this is folded.
    std::shared_ptr<const Document> m_unfolded;
    /// Only its feeds and how they are meant are filled in.
    Request m_foldedFor;
    Folding m_folding;
};

} // namespace shears
