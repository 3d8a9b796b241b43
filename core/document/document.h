#pragma once

#include "core/formats/save.h"
#include "core/graph/op_graph.h"
#include "core/program/names.h"
#include "core/prune/plan.h"

namespace shears {

/// An open model with all that is worked out once for it. It never changes, so threads can share it.
class Document {
public:
    explicit Document(Model model);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// See openModel().
    static Result<std::shared_ptr<const Document>> open(const Path& picked, const Path& weights = {});

    const Model& model() const { return m_model; }
    const Program& program() const { return m_model.program; }
    const DataFlow& flow() const { return m_flow; }
    const OpGraph& graph() const { return m_graph; }
    const Names& names() const { return m_names; }

    /// What is odd about the files, whatever the cut.
    std::vector<std::string> warnings() const;

    Result<Plan> plan(const Request& request) const;
    /// Of the payload, as the files hold it or else as the program declares it.
    std::uint64_t weightSize(VariableId weight) const { return m_weightSizes[weight]; }
    std::uint64_t weightSize(const Plan& plan) const;
    std::uint64_t totalWeightSize() const { return m_totalWeightSize; }

    Result<Destination> destination(const Plan& plan, const Path& path) const;
    Result<Destination> save(const Plan& plan, const Path& path, const SaveOptions& options) const;
    /// What saving this plan calls for, beyond the plan's own warnings.
    std::vector<std::string> saveWarnings(const Plan& plan) const;

    /// Makes a sentence that names the file of an error that is a clause.
    Error inFile(const Error& clause) const;

private:
    Model m_model;
    DataFlow m_flow;
    OpGraph m_graph;
    Names m_names;
    Table<VariableId, std::uint64_t> m_weightSizes;
    std::uint64_t m_totalWeightSize = 0;
};

} // namespace shears
