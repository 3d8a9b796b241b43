#pragma once

#include "core/analysis/graph/op_graph.h"
#include "core/base/progress.h"
#include "core/formats/model.h"
#include "core/program/format.h"
#include "core/program/names.h"
#include "core/prune/plan.h"
#include "core/rewrite/edits.h"
#include "core/rewrite/input_shapes.h"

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
    const Document& opened() const { return m_opened ? *m_opened : *this; }
    const Edits& edits() const { return m_edits; }
    const ShapeReport& shapeReport() const { return m_shapeReport; }
    /// Fails if new input shapes conflict at an op that the plan keeps, or without a plan at any.
    Status checkShapes(const Plan* plan) const;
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
    Diagnostics m_editWarnings;
};

} // namespace shears
