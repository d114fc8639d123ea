// For rewrites that convert a built-in wherever it is loaded or stored: alone, by lane, or inside a block or an array.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

enum class Towards : uint8_t { Native, Host };

/// Converts a built-in that was just loaded, or is about to be stored. It gets the x and y of a vector, or a whole
/// scalar. If the shader accesses only one lane of a vector, it gets only that lane, but must still return both.
using Conversion = Value (*)(Rewriter& rewriter, Value given, Towards towards);

void convertBuiltIn(Rewriter& rewriter, Instruction access, BuiltIn builtIn, Conversion convert);
/// The same for a value that is to be stored through a pointer.
Id convertStored(Rewriter& rewriter, Id pointer, Id value, BuiltIn builtIn, Conversion convert);

/// Adds a site for each access to the built-in.
template <Conversion Convert>
void planBuiltIn(const Findings& findings, Plan& plan, BuiltIn builtIn) {
  const auto apply = [](Rewriter& rewriter, const Site& site) {
    convertBuiltIn(rewriter, site.instruction, static_cast<BuiltIn>(site.index), Convert);
  };
  forEachAccess(findings.shader, builtIn, [&](Instruction access) { plan.add({access, apply, word(builtIn)}); });
}

}  // namespace renderscale::passes
