// A module as it will run once some specialization constants have their values.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/module.hpp"

namespace renderscale::ir {

/// A copy of the words, for analysis only, in which those constants and what follows from them are plain ones, and code
/// that they switch off does nothing. Every instruction keeps its place and size. `valueOf` gets a constant's SpecId.
Vector<Word> specialize(const Module& module, llvm::function_ref<std::optional<Word>(Word)> valueOf);

}  // namespace renderscale::ir
