// What the rewrites share, and the rewrites themselves, one to a file. Each owns the instructions that it is given,
// and leaves every id of the original with its native meaning.
#pragma once

#include "passes/analysis/plan.hpp"
#include "passes/emit/descriptors.hpp"
#include "passes/emit/shifts.hpp"

namespace renderscale::passes {

struct Rewriter {
  Rewriter(const Shader& source, const Plan& chosen, const TableLayout& layout, Builder& output);

  /// Visits the index of each image use that gets any of these rewrites, until there is a fault.
  void forEachUse(Flags<Feature> rewrites, llvm::function_ref<void(uint32_t)> visit) const;
  /// The table entry of the use's texture.
  Value entryOf(const ImageUse& use) { return table.entry(descriptors.slot(use)); }
  /// The scale of the level that a fetch or store names.
  Value scaleOf(const ImageUse& use);
  /// The level that a fetch, store or query names; empty for the base.
  Value levelOf(const ImageUse& use);
  /// The coordinate of a fetch or store with any offset added, in as many lanes as it has.
  Value texelOf(const ImageUse& use);
  /// For new values that pick from a descriptor array, if the module may index one differently in each invocation.
  void markNonUniform(Words ids);

  const Shader& shader;
  const Plan& plan;
  Builder& builder;
  ScaleTable table;
  Pixel pixel;
  Descriptors descriptors;
  Phases phases;
  Shifts shifts;
  const bool mayBeNonUniform;
};

/// An image instruction's words, to change and write again.
class ImageWords {
public:
  ImageWords(const Module& module, ImageInstruction instruction);

  Word& operator[](uint32_t index) { return words_[index - 1]; }
  /// Leaves out the ConstOffset or Offset operand.
  void dropTexelOffset();
  void emit(Builder& builder) const { builder.emit(instruction_.op(), words_); }

private:
  ImageInstruction instruction_;
  Vector<Word> words_;
};

void rewriteBuiltIns(Rewriter& rewriter);
void rewriteFetches(Rewriter& rewriter);
void rewriteSizeQueries(Rewriter& rewriter);
void rewriteSampling(Rewriter& rewriter);
void rewriteStores(Rewriter& rewriter);
void guardBufferWrites(Rewriter& rewriter);

/// The host texels of a native one that this copy of a replicated group writes: the first in xy, and the end in zw.
Value texelsOfCopy(Rewriter& rewriter, Value texel, Position position, Value scale);

/// Runs all rewrites.
void rewrite(const Shader& shader, const Plan& plan, const TableLayout& layout, Builder& builder);

}  // namespace renderscale::passes
