#pragma once

#include "core/document/document.h"
#include "core/document/item.h"

#include <stop_token>

namespace shears {

/// Each list is in program order, and covers all blocks.
struct SearchHits {
    std::vector<Item> variables;
    std::vector<Item> ops;
    std::vector<Item> weights;
    /// This is set if the whole query is the name, the id or the place of one item.
    Item exact;
};

/// Finds what matches every word of `query`; an empty query finds all that is of interest.
///
/// A word is a regular expression in any letter case, or plain text if it is not a valid one. It is sought in an op's
/// type, place and scope, and in a value's name, dtype and shape; if that finds nothing, in attributes. A prefix
/// narrows it: `type:conv2d`, `name:tmp_0`, `scope:Head`, `dtype:int64`, `shape:?x96x*`, `attr:strides`, `axis=1`.
SearchHits search(const Document& document, std::string_view query, const std::stop_token& stop = {});

} // namespace shears
