// A module as it will run once some specialization constants have their values.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/module.hpp"

namespace renderscale::ir {

/// Returns a copy of the words, for analysis only. In it, those constants and all that follow from them are ordinary
/// constants, and code that they switch off does nothing. Every instruction keeps its place and size, so edits that are
/// planned on the copy fit the original. `valueOf` gets a constant's SpecId.
Vector<Word> specialize(const Module& module, llvm::function_ref<std::optional<Word>(Word)> valueOf);

}  // namespace renderscale::ir
